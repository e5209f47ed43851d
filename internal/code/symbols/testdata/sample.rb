module Store
  class Table < Base
    def empty?
    end

    def self.open(path)
    end
  end
end
