from abc import ABC, abstractmethod


class Carrier(ABC):
    """A company that takes parcels to customers."""

    @abstractmethod
    def quote(self, grams):
        """Return the price in cents, or None for a parcel that it will not take."""


class PostalCarrier(Carrier):
    """Cheap and slow, for light parcels."""

    def quote(self, grams):
        return 390 if grams <= 2000 else None


class FreightCarrier(Carrier):
    """Takes anything, and charges by the kilogram."""

    def quote(self, grams):
        return 1500 + 80 * (grams // 1000)


def cheapest(carriers, grams):
    """Return the carrier with the lowest quote."""
    willing = [c for c in carriers if c.quote(grams) is not None]
    return min(willing, key=lambda c: c.quote(grams))
