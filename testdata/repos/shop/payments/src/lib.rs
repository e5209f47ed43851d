//! Takes money and gives it back.

pub mod providers;
pub mod refund;
pub mod retry;

/// An amount of money. Cents avoid rounding.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub struct Cents(pub u64);

/// Proof that an order was paid for.
#[derive(Debug)]
pub struct Receipt {
    pub reference: String,
    pub amount: Cents,
}

/// Why money did not move.
#[derive(Debug, PartialEq)]
pub enum PaymentError {
    Declined,
    /// The other side did not answer. Trying again may work.
    Unavailable,
}

/// Something that can charge a customer.
pub trait PaymentProvider: Send {
    fn charge(&mut self, order: &str, amount: Cents) -> Result<Receipt, PaymentError>;
}
