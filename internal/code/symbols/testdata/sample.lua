local Table = {}

function Table:size()
  return count(self)
end

Table.open = function(path)
end

return Table
