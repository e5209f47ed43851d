use crate::{Cents, Receipt};

/// Why a customer gets money back.
pub enum RefundReason {
    Damaged,
    ChangedMind,
}

/// How long a customer has to send goods back, and what that costs.
pub struct RefundPolicy {
    pub days: u32,
    pub restocking_fee: Cents,
}

impl RefundPolicy {
    /// Damaged goods are always repaid in full.
    pub fn amount_due(&self, receipt: &Receipt, reason: RefundReason, days_since: u32) -> Cents {
        match reason {
            RefundReason::Damaged => receipt.amount,
            RefundReason::ChangedMind if days_since > self.days => Cents(0),
            RefundReason::ChangedMind => Cents(receipt.amount.0.saturating_sub(self.restocking_fee.0)),
        }
    }
}
