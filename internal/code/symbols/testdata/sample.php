<?php

namespace Store;

const LIMIT = 3;

final class Table extends Base
{
    public static function &open(string $path): self
    {
        return new Table($path);
    }
}
