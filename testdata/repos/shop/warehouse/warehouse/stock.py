from dataclasses import dataclass
from datetime import datetime, timedelta

HOLD = timedelta(minutes=15)


class OutOfStock(Exception):
    """Fewer items are free than were asked for."""


@dataclass
class StockReservation:
    """Items set aside for a shopper who has not paid yet."""

    sku: str
    quantity: int
    expires: datetime


class StockLedger:
    """Counts what is on the shelves and what is spoken for."""

    def __init__(self, on_hand):
        self._on_hand = dict(on_hand)
        self._reservations = []

    def available(self, sku, now):
        held = sum(r.quantity for r in self._reservations if r.sku == sku and r.expires > now)
        return self._on_hand.get(sku, 0) - held

    def reserve(self, sku, quantity, now):
        if quantity > self.available(sku, now):
            raise OutOfStock(sku)
        self._reservations.append(StockReservation(sku, quantity, now + HOLD))
        return self._reservations[-1]
