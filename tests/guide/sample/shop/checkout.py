from shop.coupons import Coupon


def total(prices, coupon: Coupon, today):
    if not coupon.valid(today):
        raise ValueError("coupon.expired")
    return sum(prices) * (100 - coupon.percent) // 100
