package mcpserver

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestRankedResultsFillTheBudgetWithBodies(t *testing.T) {
	dir := newProject(t)
	body := "def ship_parcel(order):\n" + strings.Repeat("    take_one_more_step(order)\n", 30) + "    return 'done'\n"
	put(t, filepath.Join(dir, "ship.py"), body)
	c := connect(t, dir, "test")
	c.expect("search", arguments{"query": "ship_parcel"}, `(?s)^ship.py:1 in ship_parcel\n 1: def .*\n 32: +return 'done'$`)
	c.expect("search", arguments{"query": "ship_parcel", "max_tokens": 100}, `^ship.py:1 in ship_parcel \(part of lines 1-32\)\n 1: `)
	report := "Parcels never ship\n\n" + strings.Repeat("ship_parcel hangs on this order.\n", 20_000)
	c.expect("search", arguments{"query": report, "mode": "definitions"}, `(?m)^ship.py:\d+ in ship_parcel\n`)
}
