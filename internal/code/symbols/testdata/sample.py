USAGE = """\
def not_this
"""


class Table:
    async def insert(self, row):
        pass


LIMIT: int = 3
