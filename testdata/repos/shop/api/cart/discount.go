package cart

// Discount lowers the price of a whole cart.
type Discount interface {
	Saving(subtotal int) int
}

// PercentOff takes a share off any cart.
type PercentOff int

// Saving rounds down.
func (p PercentOff) Saving(subtotal int) int { return subtotal * int(p) / 100 }

// SpendAndSave takes a fixed sum off a cart that is large enough.
type SpendAndSave struct{ Spend, Save int }

// Saving is zero below the threshold.
func (s SpendAndSave) Saving(subtotal int) int {
	if subtotal < s.Spend {
		return 0
	}
	return s.Save
}
