// Package orders turns a cart into a sale.
package orders

import (
	"errors"
	"fmt"

	"example.com/shop/api/cart"
)

// OrderStatus is how far an order has come.
type OrderStatus string

// An order is paid, and later shipped.
const (
	Paid    OrderStatus = "paid"
	Shipped OrderStatus = "shipped"
)

// Order is a cart that has been paid for.
type Order struct {
	Lines  []cart.CartLine
	Status OrderStatus
}

// OrderService places orders.
type OrderService struct {
	Reserve func([]cart.CartLine) (release func(), err error)
	Charge  func(cents int) error
}

// Place reserves the stock before it charges, so nobody pays for what has sold out.
func (s OrderService) Place(c *cart.Cart) (Order, error) {
	if len(c.Lines) == 0 {
		return Order{}, errors.New("the cart is empty")
	}
	release, err := s.Reserve(c.Lines)
	if err != nil {
		return Order{}, fmt.Errorf("reserve stock: %w", err)
	}
	if err := s.Charge(c.Total()); err != nil {
		release()
		return Order{}, fmt.Errorf("charge: %w", err)
	}
	return Order{Lines: c.Lines, Status: Paid}, nil
}
