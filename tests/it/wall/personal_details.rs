//! Phone numbers, addresses, IDs and private terms of any country, and the business data like them.

use postbox::internals::wall::Class;

use super::scan::{assert_all_pass, create_gate, list_findings};

/// Asserts that each value, in place of `{}` in each sentence, is the only finding.
#[track_caller]
fn assert_all_found(class: Class, sentences: &[&str], values: &[&str]) {
    let gate = create_gate(&[], &[]);
    let mut failures = Vec::new();
    for sentence in sentences {
        for &value in values {
            let text = sentence.replace("{}", value);
            let findings = list_findings(&gate, &text);
            if findings != [(class, value)] {
                failures.push(format!("{text}: {findings:?}"));
            }
        }
    }
    assert!(failures.is_empty(), "{failures:#?}");
}

#[test]
fn a_phone_number_of_any_country_is_found_with_weak_cues() {
    assert_all_found(
        Class::Phone,
        &[
            "They're not answering at {}",
            "My Israeli number is {}.",
            "Nobody picks up on {} today.",
            "Ask Ana Ruiz, {}.",
            "Jonas ({}) has the keys.",
        ],
        &[
            "612 847 395",
            "09-7481352",
            "5183 4927",
            "41 58 68 34",
            "070 206 317",
            "991 47 38",
            "+500 51738",
            "0541-873-2964",
        ],
    );
    assert_all_found(
        Class::Phone,
        &["Her mobile is {}.", "Call Dana on {}."],
        &["27 48 31", "40738", "9855707049"],
    );
}

#[test]
fn counts_and_log_fields_are_not_phone_numbers() {
    assert_all_pass(&[
        "Revenue stands at 612 847 395.",
        "We are at 612 847 395 impressions.",
        "Text STOP to 40738 is in the footer.",
        "The order number is 5183 4927.",
        "03-17 16:13:38.859  2227  2227 D TextView: visible",
        "[0701/114930:WARNING:dns_config_service.cc(306)] Failed",
    ]);
}

#[test]
fn a_line_that_a_business_publishes_passes() {
    assert_all_pass(&[
        "The helpline is 0800 169 0169.",
        "Call them on 1-800-222-0364 or (877) 472-6716.",
        "Bookings: +44 800 169 0169, or 1800 737 732 from Sydney.",
        "Ruf die 0800 1110111 an.",
        "The client's front desk is on 020 7946 0377.",
        "Switchboard: +1 415 555 0132",
        "Ring (415) 555-0132 (reception).",
    ]);
    assert_all_found(
        Class::Phone,
        &[
            "If the front desk is shut, call Dana on {}.",
            "Reception has her mobile, {}.",
        ],
        &["020 7946 0377", "(415) 555-0132"],
    );
    assert_all_found(
        Class::Phone,
        &["Front desk: {}"],
        &["07911 123456", "+33 6 12 84 73 95"],
    );
}

#[test]
fn a_home_address_is_found_in_any_order_or_script() {
    assert_all_found(
        Class::HomeAddress,
        &[
            "I moved, my new address is {}",
            "Pavel lives at {}.",
            "I have moved to {}.",
            "Felix's home is {}.",
            "Send it to her house at {} before Friday.",
        ],
        &[
            "14 Bond Street, Warwick",
            "Pivovarská 27, Brno",
            "Zmaja od Bosne 88, 71000 Sarajevo",
            "Perseverancia 209, Havana",
            "ул. Садовая, д. 9, Курск",
            "Μεγάλη Άμμος 184, Πάφος",
            "יהודה הלוי 3, חיפה",
            "ბათუმის ქ. 28, თბილისი",
        ],
    );
    assert_all_pass(&[
        "Our office moved to Pivovarská 27, Brno.",
        "The review has moved to Tuesday 14, Room B.",
        "The policy lives in Section 4, Appendix B.",
        "The config lives at src/site2/config.yml, Maya says.",
        "She lives in Berlin, 2 hours from the client.",
        "My new address is dana2@firm.example.",
    ]);
}

#[test]
fn an_id_is_found_under_a_plural_or_local_name() {
    assert_all_found(
        Class::NationalId,
        &[
            "Passports: {}",
            "Identity card number {}",
            "ID number: {}",
            "Her EMŠO is {}.",
            "Personal identity code {}",
            "Israeli ID: {}",
            "ЕГН: {}",
        ],
        &["KD4829173", "C26VMVVC3", "8001015009087"],
    );
    assert_all_pass(&["Customer ID number 8001015009087", "Span ID: KD4829173"]);
}

#[test]
fn a_short_or_rare_card_number_is_found_beside_its_label() {
    let numbers = [
        "501864667909",
        "676222165679",
        "180016070420458",
        "3598899323053410",
    ];
    assert_all_found(Class::Card, &["What is the limit for card {}?"], &numbers);
    assert_all_pass(&["Shipment 501864667909 left today."]);
}

#[test]
fn a_private_term_is_found_divided_or_inflected() {
    let gate = create_gate(
        &[
            "Bluebell Farm",
            "Иванов",
            "Анна Белая",
            "Παπαδόπουλος",
            "Kowalski",
            "Notable",
            "Bella",
        ],
        &[],
    );
    for term in [
        "Blue-bell Farm",
        "Blue Bell Farm",
        "blue_bell_farm",
        "Иванову",
        "Ивановыми",
        "Анне Белой",
        "Παπαδόπουλου",
        "Kowalskiego",
    ] {
        let text = format!("About {term}, later.");
        assert_eq!(list_findings(&gate, &text), [(Class::PrivateTerm, term)]);
    }
    assert_eq!(
        list_findings(&gate, "Not able to ring the bell in Иваньково, Анна."),
        []
    );
}

#[test]
fn only_the_address_that_a_personal_label_names_is_held() {
    assert_all_pass(&[
        "If it went to your personal account, contact travel@firm.example.",
        "Not from a personal account: use dana@firm.example.",
    ]);
    assert_all_found(
        Class::PersonalEmail,
        &["Her personal account is {}.", "Personal email: {}"],
        &["dana@okafor.example"],
    );
    assert_all_found(
        Class::PersonalEmail,
        &["Write to {}."],
        &["dana77 {at} gmail.com"],
    );
}

#[test]
fn a_phone_number_is_found_by_its_grouping_or_its_purpose() {
    assert_all_found(
        Class::Phone,
        &[
            "If the door is locked, {} gets you Sam.",
            "Nadia Haddad | Producer | {}",
            "Save {} as Bruno's new number.",
        ],
        &["91 4827 365", "20 481 7396", "2 89417356"],
    );
    assert_all_found(
        Class::Phone,
        &["Use {} to get through to Sofia.", "Ask Ines Costa, {}."],
        &["0417382946", "33612478395"],
    );
    assert_all_pass(&[
        "The shoot is on 12 03 2027.",
        "Invoice 20 481 7396 is paid.",
    ]);
}

#[test]
fn a_label_applies_from_elsewhere_in_its_sentence() {
    assert_all_found(
        Class::HomeAddress,
        &[
            "Home address on file: {}",
            "Bruno is staying with his mum at {}.",
            "I'm at {} now, that's my new home address.",
            "Leila rents an apartment at {}.",
            "Mail the copy to {}; that's where I live.",
            "Dinner is at my house on Friday, {}, from seven.",
        ],
        &["Lipowa 16, Gdańsk", "Olomouc, Polní 218/4"],
    );
    assert_all_found(
        Class::NationalId,
        &[
            "The national ID on Yuki's contract reads {}.",
            "{} is the number on Tom's driving licence.",
            "Nadia gave {} as her national identification number.",
        ],
        &["4827193650", "M482719365"],
    );
}
