from warehouse.shipping import Carrier, FreightCarrier, PostalCarrier, cheapest


class FreeCarrier(Carrier):
    def quote(self, grams):
        return 0


def test_heavy_parcels_go_by_freight():
    assert isinstance(cheapest([PostalCarrier(), FreightCarrier()], 9000), FreightCarrier)


def test_the_lowest_quote_wins():
    assert isinstance(cheapest([PostalCarrier(), FreeCarrier()], 100), FreeCarrier)
