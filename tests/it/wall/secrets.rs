//! Credentials as they are spelled in pasted logs, code, commands and configuration files.

use postbox::internals::wall::Class;

use super::scan::{assert_all_pass, build_token, create_gate};

/// Assembled at run time, so that hosts' own scanners accept this file.
fn build_password() -> String {
    ["Vq7", "tundra", "92x"].concat()
}

fn build_random(alphabet: &str, length: usize) -> String {
    let mut random = fastrand::Rng::with_seed(length as u64);
    let alphabet = alphabet.as_bytes();
    (0..length)
        .map(|_| char::from(alphabet[random.usize(..alphabet.len())]))
        .collect()
}

const HEX: &str = "0123456789abcdef";
const ALPHANUMERIC: &str = "ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnopqrstuvwxyz0123456789";

/// Asserts that redaction removes exactly `value` from each template, where it replaces `«PW»`.
#[track_caller]
fn assert_redacts(value: &str, templates: &[&str]) {
    let gate = create_gate(&[], &[]);
    let failures: Vec<String> = templates
        .iter()
        .map(|template| (template, gate.redact(&template.replace("«PW»", value))))
        .filter(|(template, redacted)| *redacted != template.replace("«PW»", "[removed secret]"))
        .map(|(_, redacted)| redacted)
        .collect();
    assert!(failures.is_empty(), "{failures:#?}");
}

#[test]
fn colour_codes_around_or_inside_a_value_do_not_hide_it() {
    let gate = create_gate(&["Bluebell Farm"], &[]);
    let (token, password) = (build_token(), build_password());
    for escape in [
        "\x1b[", "\u{9b}", r"\x1b[", r"\\x1B[", r"\033[", r"\e[", r"\u001b[", r"\u{1b}[", "^[[",
        "ESC[", "␛[", "#033[", "%1B%5B", "&#27;[", "[",
    ] {
        let (on, off) = (format!("{escape}1;31m"), format!("{escape}0m"));
        for (prefix, value, class) in [
            ("Using ", token.as_str(), Class::Secret),
            ("DB_PASSWORD=", &password, Class::Secret),
            ("About ", "Bluebell Farm", Class::PrivateTerm),
        ] {
            for split in [3, 4, 9] {
                let (head, tail) = value.split_at(split);
                for text in [
                    format!("{prefix}{on}{value}{off} today"),
                    format!("{prefix}{on}{head}{off}{tail} today"),
                    format!("{on}{prefix}{off}{head}{on}{tail}{off}"),
                ] {
                    let classes: Vec<Class> =
                        gate.scan(&text).iter().map(|found| found.class).collect();
                    assert_eq!(classes, [class], "{text:?}");
                    assert!(!gate.redact(&text).contains(tail), "{text:?}");
                }
            }
        }
        assert_all_pass(&[&format!(
            "test login ... {on}FAILED{off}: password {on}required{off}\npassword: required{off}"
        )]);
    }
}

#[test]
fn a_token_is_found_where_a_terminal_would_hide_it_or_join_it_to_a_word() {
    let gate = create_gate(&[], &[]);
    let (token, password) = (build_token(), build_password());
    for (text, value) in [
        (
            format!("\x1b]8;;https://ci.example/?t={token}\x1b\\build log\x1b]8;;\x1b\\"),
            &token,
        ),
        (format!("\x1b]0;DB_PASSWORD={password}\x07next"), &password),
        (format!("loaded\x1b[2K{token}"), &token),
        (format!("\x1b[{token}"), &token),
        (format!("\x1b(B\x1b[m{token}"), &token),
    ] {
        assert!(!gate.redact(&text).contains(&value[4..]), "{text:?}");
    }
}

#[test]
fn syntax_between_a_label_and_its_value_does_not_hide_it() {
    let templates = [
        r#"db_password: str = "«PW»""#,
        r#"db_password: Optional[str] = '«PW»'"#,
        r#"password: str | None = "«PW»""#,
        r#"password: SecretStr = SecretStr("«PW»")"#,
        r#"password: str = Field(default="«PW»")"#,
        r#"def connect(host: str, password: str = "«PW»"):"#,
        r#"password = b"«PW»""#,
        "password = r'«PW»'",
        r#"password = """«PW»""""#,
        r#"const DB_PASSWORD: &str = "«PW»";"#,
        r#"static PASSWORD: &'static str = "«PW»";"#,
        r#"let password = String::from("«PW»");"#,
        r#"private val password: String? = "«PW»""#,
        r#"var dbPassword string = "«PW»""#,
        r#"password := []byte("«PW»")"#,
        r#"char password[32] = "«PW»";"#,
        r#"#define WIFI_PASSWORD "«PW»""#,
        r#"NSString *password = @"«PW»";"#,
        r#"public string Password { get; set; } = "«PW»";"#,
        r#"dataSource.setPassword("«PW»");"#,
        r#"builder.password("«PW»").build()"#,
        r#"password <- "«PW»""#,
        r#"if password == "«PW»":"#,
        r#"os.getenv("DB_PASSWORD", "«PW»")"#,
        r#"password = os.environ.get("DB_LOGIN", "«PW»")"#,
        r#"process.env.DB_PASSWORD || '«PW»'"#,
        r#"ENV["DB_PASSWORD"] || "«PW»""#,
        r#"config.password ?? "«PW»""#,
        r#"echo ${DB_PASSWORD:-«PW»}"#,
        r#"DB_PASSWORD ?= «PW»"#,
        r#"ENV DB_PASSWORD «PW»"#,
        r#"<add key="SmtpPassword" value="«PW»"/>"#,
        r#"<property name="password">«PW»</property>"#,
        "<key>Password</key>\n<string>«PW»</string>",
        "<password><![CDATA[«PW»]]></password>",
        "- name: DB_PASSWORD\n  value: «PW»",
        r#"{"name": "DB_PASSWORD", "value": "«PW»"}"#,
        "variable \"db_password\" {\n  type = string\n  default = \"«PW»\"\n}",
        "password: !!str '«PW»'",
        "CREATE USER 'kim'@'%' IDENTIFIED BY '«PW»';",
        "ALTER USER kim IDENTIFIED WITH caching_sha2_password BY '«PW»';",
        "ALTER ROLE kim WITH ENCRYPTED PASSWORD '«PW»';",
        "CREATE LOGIN kim WITH PASSWORD = N'«PW»';",
        "SET PASSWORD = PASSWORD('«PW»');",
        "db_password varchar(64) DEFAULT '«PW»',",
        "INSERT INTO users (name, password, city) VALUES ('kim, jr', '«PW»', 'Bordeaux');",
        r#"smtp.login("kim@firm.example", "«PW»")"#,
        r#"requests.get(url, auth=("kim", "«PW»"))"#,
        r#"new NetworkCredential("kim", "«PW»")"#,
    ];
    assert_redacts(&build_password(), &templates);
    assert_redacts("plumvioletharbour", &templates);
}

#[test]
fn a_declaration_without_a_value_passes() {
    assert_all_pass(&[
        r#"def login(password: str, region: str = "europe-west2") -> bool:"#,
        r#"fn login(password: &str, realm: &str) -> Result<Token, Error>"#,
        r#"password: Optional[str] = None"#,
        r#"password = getpass("Password for kim2: ")"#,
        r#"password = os.environ["DATABASE_PASSWORD"]"#,
        r#"password = request.form.get("password1")"#,
        r#"password = vault.read("prod/db-2")"#,
        r#"token = fetch_token("service-account")"#,
        r#"<input type="password" name="password" value="">"#,
        r#"password varchar(255) NOT NULL, role text DEFAULT 'customer'"#,
        r#"password_label = "Passwort2""#,
        "- name: DB_PASSWORD\n  valueFrom:\n    secretKeyRef:\n      name: db-credentials",
        "INSERT INTO users (name, password) VALUES ('Kimberley2', ?);",
        r#"The password page says "Welcome2027" or "Goodbye"."#,
    ]);
}

#[test]
fn a_password_in_a_command_or_a_credential_file_is_found() {
    let templates = [
        "curl --user kim:'«PW»' https://api.example",
        "curl -u \"kim:«PW»\" https://api.example",
        "curl --user=kim:«PW» https://api.example",
        "curl -ukim:«PW» https://api.example",
        "curl -fsSu kim:«PW» https://api.example",
        "curl https://api.example \\\n  -H 'Accept: text/csv' \\\n  --user kim:'«PW»'",
        "curl --user \\\n  kim:«PW» https://api.example",
        "http -a kim:«PW» api.example",
        "mysql -u kim -p'«PW»' shop",
        "docker login \\\n  -u kim \\\n  -p «PW»",
        "ldapsearch -D cn=admin -w «PW» -b dc=firm",
        "sqlcmd -S db -U sa -P '«PW»'",
        "smbclient //nas/share -U kim%«PW»",
        "openssl pkcs12 -in a.p12 -passin pass:«PW»",
        "htpasswd -b .htpasswd kim «PW»",
        "echo 'kim:«PW»' | chpasswd",
        "echo «PW» | sudo -S reboot",
        "ConvertTo-SecureString '«PW»' -AsPlainText -Force",
        "psql postgres://app:\"«PW»\"@localhost/shop",
        "machine api.example login kim password «PW»",
        "machine api.example\n  login kim\n  password «PW»\n",
        "db.internal:5432:shop:kim:«PW»",
        "localhost:*:*:kim:«PW»",
        "[client]\nuser=kim\npassword=«PW»",
        "[pypi]\nusername = kim\npassword = «PW»",
        "requirepass «PW»",
        "network={\n  psk=\"«PW»\"\n}",
    ];
    assert_redacts(&build_password(), &templates);
    assert_redacts("plumvioletharbour", &templates);
    assert_redacts(
        &["a2ltOnBs", "dW12aW9sZXQ="].concat(),
        &[
            r#"{"auths": {"ghcr.io": {"auth": "«PW»"}}}"#,
            "_auth=«PW»",
            "Authorization: Basic «PW»",
        ],
    );
    assert_redacts(
        &format!("$2y$10${}", build_random(ALPHANUMERIC, 53)),
        &["kim:«PW»"],
    );
    assert_all_pass(&[
        "curl -u kim https://api.example",
        "curl -u \"$API_USER:$API_PASSWORD\" https://api.example",
        "docker run -u 1000:1000 -p 3306:3306 mysql",
        "mysql -u kim -p shop",
        "mkdir -p backups2 && mysql shop",
        "12:30:45:123:retry",
    ]);
}

#[test]
fn joined_labels_and_further_vendor_formats_are_found() {
    assert_redacts(
        &build_password(),
        &[
            "jwtsecret: \"«PW»\"",
            "DBPASSWORD=«PW»",
            "smtppassword = '«PW»'",
            "secretkey: «PW»",
            "{\"credentials\": \"«PW»\"}",
        ],
    );
    assert_redacts(
        &build_random(HEX, 40),
        &[
            "license_key: «PW»",
            "accesstoken=«PW»",
            "{\"credentials\": \"«PW»\"}",
            "mailjet_key = \"«PW»\"",
        ],
    );
    let uuid = [8, 4, 4, 4, 12]
        .map(|length| build_random(HEX, length))
        .join("-");
    for token in [
        format!("rk_prod_{}", build_random(ALPHANUMERIC, 24)),
        format!("sgp_{}", build_random(HEX, 40)),
        format!("sgp_local_{}", build_random(HEX, 40)),
        format!(
            "outlook.office.com/webhook/{uuid}@{uuid}/IncomingWebhook/{}",
            build_random(HEX, 32)
        ),
        format!("abc8Q~{}", build_random(ALPHANUMERIC, 34)),
        format!(
            "{}.atlasv1.{}",
            build_random(ALPHANUMERIC, 14),
            build_random(ALPHANUMERIC, 67)
        ),
        format!("newco_live_{}", build_random(ALPHANUMERIC, 44)),
        format!("{}NRAL", build_random(HEX, 36)),
        format!(
            "A3-{}",
            ["K7Q2MX", "9VB4NK", "8RT1Z", "S6WD3", "HF5JY", "PGA2E"].join("-")
        ),
    ] {
        assert_redacts(&token, &["Try «PW» instead."]);
    }
    assert_all_pass(&[
        &format!("cache_key: {}", build_random(HEX, 40)),
        &format!("restored cache-key-{}", build_random(HEX, 32)),
        &format!("pk_live_{}", build_random(ALPHANUMERIC, 44)),
        "Closed sessionid: 0x14ede63a5a70002",
        "bypass=enabled2 monkey: banana42",
        "credentials: 'same-origin'",
        "secret: tls-cert-2027",
    ]);
}

#[test]
fn references_and_placeholders_pass_in_any_syntax() {
    assert_all_pass(&[
        "PWD=/srv/builds/site2",
        "OLDPWD=/home/ci/app-v2",
        r"PWD=C:\builds\site2",
    ]);
    for placeholder in [
        "$DB_PASSWORD",
        "${DB_PASSWORD}",
        "${DB_PASSWORD:?not set}",
        "$(cat pw.txt)",
        "%DB_PASSWORD%",
        "$env:DB_PASSWORD",
        "#{db_password}",
        "#{ENV['DB_PASS']}",
        "%(db_password)s",
        "%{password}",
        "{password}",
        "{{ db_password }}",
        "<%= password %>",
        "@DB_PASSWORD@",
        "__DB_PASSWORD__",
        "votre_mot_de_passe",
        "dein-passwort",
        "changethis",
    ] {
        assert_all_pass(&[
            &format!("psql postgres://app:\"{placeholder}\"@localhost:5433/shop"),
            &format!("postgres://app:{placeholder}@localhost/shop"),
            &format!("DB_PASSWORD={placeholder}"),
            &format!("password: \"{placeholder}\""),
        ]);
    }
}

#[test]
fn a_random_string_needs_no_label_unless_it_is_named_as_an_id() {
    let token = build_random(ALPHANUMERIC, 40);
    for value in [&token, &format!("key_{}", build_random(HEX, 32))] {
        assert_redacts(value, &["Try «PW» for the feed.", "feed = '«PW»'"]);
    }
    assert_redacts(
        &build_random(HEX, 32),
        &[
            "Use «PW» as the Acme access token.",
            "I rotated the Acme secret today, and the new one is «PW».",
            "Elena says «PW» is the only token that works.",
        ],
    );
    let texts = [
        format!("The request id is {token}."),
        format!("integrity: sha256-{token}="),
        format!("See https://docs.example.org/d/{token}/edit"),
        format!("Open 1{} in Sheets.", build_random(ALPHANUMERIC, 43)),
        format!("dist/index-{token}.js"),
        "Run testGetUserByIdReturns404WhenTheTokenIsMissing again.".to_owned(),
    ];
    assert_all_pass(&texts.each_ref().map(String::as_str));
}

#[test]
fn a_prefixed_token_is_found_in_a_link_beside_any_word_and_at_any_length() {
    let gate = create_gate(&[], &[]);
    let token = format!("acme_{}", build_random(ALPHANUMERIC, 40));
    for text in [
        format!("See https://api.acme.io/v1/x?t={token} now"),
        format!(r#"{{"u":"https://acme.io","v":"{token}"}}"#),
        format!("For the request use {token} now"),
        format!("Try acme_{} now", build_random(ALPHANUMERIC, 260)),
    ] {
        let classes: Vec<Class> = gate.scan(&text).iter().map(|found| found.class).collect();
        assert_eq!(classes, [Class::Secret], "{text}");
    }
}
