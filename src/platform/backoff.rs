//! Exponential backoff.

use jiff::SignedDuration;

pub(crate) struct Backoff {
    pub initial: SignedDuration,
    pub factor: i32,
    pub max: SignedDuration,
}

impl Backoff {
    /// The delay after `failure_count` consecutive failures; zero if there are none.
    pub(crate) fn get_delay(&self, failure_count: u32) -> SignedDuration {
        failure_count
            .checked_sub(1)
            .map_or(SignedDuration::ZERO, |exponent| {
                let multiplier = self.factor.saturating_pow(exponent);
                self.initial.saturating_mul(multiplier).min(self.max)
            })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_delay_grows_by_the_factor_up_to_the_maximum() {
        let backoff = Backoff {
            initial: SignedDuration::from_secs(2),
            factor: 3,
            max: SignedDuration::from_secs(20),
        };
        let delays = [0, 1, 2, 3, 4, u32::MAX].map(|count| backoff.get_delay(count).as_secs());
        assert_eq!(delays, [0, 2, 6, 18, 20, 20]);
    }
}
