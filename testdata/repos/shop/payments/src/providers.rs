use crate::{Cents, PaymentError, PaymentProvider, Receipt};

/// Charges a credit or debit card, up to its limit.
pub struct CardProvider {
    pub limit: Cents,
    pub online: bool,
}

impl PaymentProvider for CardProvider {
    fn charge(&mut self, order: &str, amount: Cents) -> Result<Receipt, PaymentError> {
        if !self.online {
            return Err(PaymentError::Unavailable);
        }
        if amount > self.limit {
            return Err(PaymentError::Declined);
        }
        Ok(Receipt { reference: format!("card-{order}"), amount })
    }
}

/// Lets a trusted customer pay later, by bank transfer.
pub struct InvoiceProvider {
    pub owed: Cents,
}

impl PaymentProvider for InvoiceProvider {
    fn charge(&mut self, order: &str, amount: Cents) -> Result<Receipt, PaymentError> {
        self.owed.0 += amount.0;
        Ok(Receipt { reference: format!("invoice-{order}"), amount })
    }
}

/// Spends a balance that was paid in advance.
pub struct GiftCard(pub Cents);

impl PaymentProvider for GiftCard {
    fn charge(&mut self, order: &str, amount: Cents) -> Result<Receipt, PaymentError> {
        self.0 .0 = self.0 .0.checked_sub(amount.0).ok_or(PaymentError::Declined)?;
        Ok(Receipt { reference: format!("gift-{order}"), amount })
    }
}
