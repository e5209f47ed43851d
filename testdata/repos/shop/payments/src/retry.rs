use crate::{Cents, PaymentError, PaymentProvider, Receipt};

/// Tries again when the provider inside is unavailable. A declined charge is never repeated.
pub struct Retrying<P> {
    pub inner: P,
    pub attempts: u32,
}

impl<P: PaymentProvider> PaymentProvider for Retrying<P> {
    fn charge(&mut self, order: &str, amount: Cents) -> Result<Receipt, PaymentError> {
        for _ in 1..self.attempts {
            match self.inner.charge(order, amount) {
                Err(PaymentError::Unavailable) => continue,
                outcome => return outcome,
            }
        }
        self.inner.charge(order, amount)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    pub struct DownProvider(u32);

    impl PaymentProvider for DownProvider {
        fn charge(&mut self, _: &str, _: Cents) -> Result<Receipt, PaymentError> {
            self.0 += 1;
            Err(PaymentError::Unavailable)
        }
    }

    #[test]
    fn gives_up() {
        let mut provider = Retrying { inner: DownProvider(0), attempts: 3 };
        assert!(provider.charge("1", Cents(500)).is_err());
        assert_eq!(provider.inner.0, 3);
    }
}
