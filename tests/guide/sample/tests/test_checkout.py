from datetime import date

from shop.checkout import total
from shop.coupons import Coupon


def test_a_coupon_lowers_the_total():
    assert total([100], Coupon(10, date(2030, 1, 2)), date(2030, 1, 1)) == 90
