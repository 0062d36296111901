from dataclasses import dataclass
from datetime import date


@dataclass
class Coupon:
    percent: int
    last_day: date

    def valid(self, today):
        return today < self.last_day
