// Package cart holds what a shopper means to buy.
package cart

// CartLine is some number of one product.
type CartLine struct {
	SKU      string
	Quantity int
	Cents    int
}

// Cart is the products that a shopper has chosen.
type Cart struct {
	Lines    []CartLine
	Discount Discount
}

// Add merges the line with any other for the same product.
func (c *Cart) Add(line CartLine) {
	for i := range c.Lines {
		if c.Lines[i].SKU == line.SKU {
			c.Lines[i].Quantity += line.Quantity
			return
		}
	}
	c.Lines = append(c.Lines, line)
}

// Total is the price to pay, which is never below zero.
func (c *Cart) Total() int {
	total := 0
	for _, line := range c.Lines {
		total += line.Quantity * line.Cents
	}
	if c.Discount != nil {
		total -= c.Discount.Saving(total)
	}
	return max(total, 0)
}

// CartStore keeps each shopper's cart between visits.
type CartStore map[string]*Cart

// For returns the shopper's cart, which is empty at first.
func (s CartStore) For(shopper string) *Cart {
	if s[shopper] == nil {
		s[shopper] = &Cart{}
	}
	return s[shopper]
}
