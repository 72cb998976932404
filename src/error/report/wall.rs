use super::{Advice, Advise};
use crate::wall::{self, WallError};

impl Advise for WallError {
    fn advise(&self) -> Advice {
        Advice::held(wall::describe_violations(&self.violations))
    }
}
