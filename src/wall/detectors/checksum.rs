//! Check-digit algorithms. Each function requires ASCII input of the correct length.

fn parse_digits(digits: &str) -> impl DoubleEndedIterator<Item = u32> {
    digits.chars().filter_map(|c| c.to_digit(10))
}

pub(super) fn is_valid_luhn(digits: &str) -> bool {
    let weighted = parse_digits(digits)
        .rev()
        .enumerate()
        .map(|(index, digit)| match index % 2 {
            0 => digit,
            _ => digit * 2 / 10 + digit * 2 % 10,
        });
    weighted.sum::<u32>() % 10 == 0
}

/// Aadhaar's checksum, computed in the dihedral group D5.
pub(super) fn is_valid_verhoeff(digits: &str) -> bool {
    const STEP: [u32; 10] = [1, 5, 7, 6, 2, 8, 3, 0, 9, 4];
    let combine = |a: u32, b: u32| {
        let turn = if a < 5 { a + b } else { a + 10 - b };
        turn % 5 + if (a < 5) == (b < 5) { 0 } else { 5 }
    };
    let permuted = parse_digits(digits)
        .rev()
        .enumerate()
        .map(|(index, digit)| (0..index % 8).fold(digit, |digit, _| STEP[digit as usize]));
    permuted.fold(0, combine) == 0
}

/// Brazil's CPF ends in two check digits.
pub(super) fn is_valid_cpf(digits: &str) -> bool {
    [9, 10].into_iter().all(|length| {
        let sum: u32 = parse_digits(&digits[..length])
            .rev()
            .zip(2..)
            .map(|(digit, weight)| digit * weight)
            .sum();
        parse_digits(digits).nth(length) == Some(sum * 10 % 11 % 10)
    })
}

/// France's social security number ends in a two-digit key.
pub(super) fn is_valid_nir(digits: &str) -> bool {
    digits
        .parse::<u64>()
        .is_ok_and(|number| 97 - number / 100 % 97 == number % 100)
}

/// The letter that ends a Spanish DNI or NIE.
pub(super) fn compute_dni_letter(digits: &str) -> Option<u8> {
    Some(b"TRWAGMYFPDXBNJZSQVHLCKE"[digits.parse::<usize>().ok()? % 23])
}

/// Finland's personal code is nine digits and a letter that checks them.
pub(super) fn is_valid_hetu(id: &str) -> bool {
    let check = id[..9]
        .parse::<usize>()
        .map(|number| b"0123456789ABCDEFHJKLMNPRSTUVWXY"[number % 31]);
    check.ok() == id.bytes().next_back()
}

/// China's resident number is 17 digits and an ISO 7064 check, which may be `X`.
pub(super) fn is_valid_resident_id(id: &str) -> bool {
    let sum = parse_digits(&id[..17]).fold(0, |sum, digit| (sum + digit) * 2 % 11);
    id.ends_with(char::from(b"10X98765432"[sum as usize]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn checksums_accept_valid_numbers_and_reject_altered_ones() {
        assert!(is_valid_luhn("79927398713") && !is_valid_luhn("79927398714"));
        assert!(
            is_valid_verhoeff("2363") && is_valid_verhoeff("123451") && !is_valid_verhoeff("2364")
        );
        assert!(is_valid_cpf("11144477735") && !is_valid_cpf("11144477736"));
        assert!(is_valid_nir("269054958815780") && !is_valid_nir("269054958815781"));
        assert!(is_valid_hetu("131052308T") && !is_valid_hetu("131052308U"));
        assert!(
            is_valid_resident_id("11010519491231002X")
                && !is_valid_resident_id("110105194912310021")
        );
        assert_eq!(compute_dni_letter("12345678"), Some(b'Z'));
    }
}
