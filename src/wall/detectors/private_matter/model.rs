//! A convolutional sentence classifier, evaluated in place on the bytes in the binary.
//!
//! Each token has a vector. Filters slide over three tokens at a time, their maxima feed one hidden
//! layer, and the output is a logit that is positive for a private matter.

const VECTOR_BYTES: usize = 23;
/// Two 4-bit values for each byte of a vector, then the "capitalised" and "several pieces" flags.
const CHANNELS: usize = 2 * VECTOR_BYTES + 2;
const FLAG_VALUE: i16 = 4;
const KERNEL_SIZE: usize = 3;
const FILTER_COUNT: usize = 96;
const HIDDEN_COUNT: usize = 32;
/// A longer sentence is scored in overlapping windows, since the model was trained on none.
const MAX_TOKENS: usize = 64;
const WINDOW_STRIDE: usize = 48;
/// Bounds the search for word pieces, which is quadratic in a word's length.
const MAX_WORD_BYTES: usize = 24;
const FNV_OFFSET_BASIS: u32 = 0x811c_9dc5;

/// A little-endian `i32`, `u32` or `f32`.
type Word = [u8; 4];
type Vector = [u8; VECTOR_BYTES];
type Channels = [i16; CHANNELS];

/// The sections of the model file, in order.
#[derive(Clone, Copy)]
pub(super) struct Model {
    min_relevance: i32,
    /// `i8` weights.
    filters: &'static [[u8; KERNEL_SIZE * CHANNELS]],
    /// `i32`.
    filter_biases: &'static [Word],
    /// `f32`, as are the next three; `FILTER_COUNT` for each hidden unit.
    hidden_weights: &'static [Word],
    hidden_biases: &'static [Word],
    output_weights: &'static [Word],
    output_bias: f32,
    /// The FNV-1a hashes of the vocabulary's keys, ascending.
    hashes: &'static [Word],
    /// One for each hash. Each nibble is a value plus 8, the low one first.
    vectors: &'static [Vector],
}

impl Model {
    pub(super) fn get() -> &'static Self {
        // Evaluated by the compiler, so a file of the wrong size fails the build.
        static MODEL: Model =
            Model::from_bytes(include_bytes!("../../../../assets/wall/private-matter.bin"));
        &MODEL
    }

    const fn from_bytes(mut bytes: &'static [u8]) -> Self {
        let bytes = &mut bytes;
        let min_relevance = i32::from_le_bytes(take_chunks(bytes, 1)[0]);
        let filters = take_chunks(bytes, FILTER_COUNT);
        let filter_biases = take_chunks(bytes, FILTER_COUNT);
        let hidden_weights = take_chunks(bytes, HIDDEN_COUNT * FILTER_COUNT);
        let hidden_biases = take_chunks(bytes, HIDDEN_COUNT);
        let output_weights = take_chunks(bytes, HIDDEN_COUNT);
        let output_bias = f32::from_le_bytes(take_chunks(bytes, 1)[0]);
        let key_count = bytes.len() / (size_of::<Word>() + VECTOR_BYTES);
        let hashes = take_chunks(bytes, key_count);
        let vectors = take_chunks(bytes, key_count);
        assert!(bytes.is_empty(), "the model file has trailing bytes");
        Self {
            min_relevance,
            filters,
            filter_biases,
            hidden_weights,
            hidden_biases,
            output_weights,
            output_bias,
            hashes,
            vectors,
        }
    }

    /// Returns the logit of one of [`split_windows`]' windows, or `None` if the prefilter rejects it.
    pub(super) fn score_window(&self, tokens: &[&str]) -> Option<f32> {
        let mut padded = [[0; CHANNELS]; MAX_TOKENS + KERNEL_SIZE - 1];
        let inputs = &mut padded[..tokens.len() + KERNEL_SIZE - 1];
        for (input, token) in inputs[KERNEL_SIZE / 2..].iter_mut().zip(tokens) {
            *input = self.embed_token(token);
        }
        // Channel 0 is trained as a prefilter, which spares most sentences the convolution.
        let relevance: i32 = inputs.iter().map(|input| i32::from(input[0].max(0))).sum();
        if relevance < self.min_relevance {
            return None;
        }
        let pooled: [f32; FILTER_COUNT] = std::array::from_fn(|index| {
            let bias = i32::from_le_bytes(self.filter_biases[index]);
            // Widened once, so that the loop below is a plain 16-bit multiply-add.
            let filter = self.filters[index].map(|byte| i16::from(byte.cast_signed()));
            let responses = inputs
                .windows(KERNEL_SIZE)
                .map(|window| apply_filter(&filter, window.as_flattened()) + bias);
            responses.fold(0, i32::max) as f32
        });
        let hidden: [f32; HIDDEN_COUNT] = std::array::from_fn(|index| {
            let weights = &self.hidden_weights[index * FILTER_COUNT..];
            (apply_weights(weights, &pooled) + f32::from_le_bytes(self.hidden_biases[index]))
                .max(0.0)
        });
        Some(apply_weights(self.output_weights, &hidden) + self.output_bias)
    }

    /// Returns the mean of the vectors of `token`'s pieces, followed by its flags.
    fn embed_token(&self, token: &str) -> Channels {
        let pieces = self
            .find_pieces(get_key(token).as_bytes())
            .unwrap_or_else(|| Vec::from_iter(self.find_vector(b"", b"<unknown>")));
        let mut channels = [0; CHANNELS];
        for piece in &pieces {
            for (pair, byte) in channels.as_chunks_mut::<2>().0.iter_mut().zip(*piece) {
                pair[0] += i16::from(byte & 0xf) - 8;
                pair[1] += i16::from(byte >> 4) - 8;
            }
        }
        if pieces.len() > 1 {
            channels = channels.map(|sum| sum / pieces.len() as i16);
        }
        let is_capitalised = token.starts_with(|c: char| c.is_ascii_uppercase());
        channels[CHANNELS - 2] = FLAG_VALUE * i16::from(is_capitalised);
        channels[CHANNELS - 1] = FLAG_VALUE * i16::from(pieces.len() > 1);
        channels
    }

    /// Spells `key` from the longest pieces in the vocabulary, as WordPiece does.
    fn find_pieces(&self, mut key: &[u8]) -> Option<Vec<&Vector>> {
        if key.len() > MAX_WORD_BYTES {
            return None;
        }
        let mut pieces = Vec::new();
        while !key.is_empty() {
            let prefix: &[u8] = if pieces.is_empty() { b"" } else { b"##" };
            let (vector, length) = (1..=key.len())
                .rev()
                .find_map(|length| Some((self.find_vector(prefix, &key[..length])?, length)))?;
            pieces.push(vector);
            key = &key[length..];
        }
        Some(pieces)
    }

    fn find_vector(&self, prefix: &[u8], piece: &[u8]) -> Option<&Vector> {
        let bytes = prefix.iter().chain(piece);
        let hash = bytes.fold(FNV_OFFSET_BASIS, |state, &byte| {
            (state ^ u32::from(byte)).wrapping_mul(0x0100_0193)
        });
        let index = self
            .hashes
            .binary_search_by_key(&hash, |&word| u32::from_le_bytes(word));
        self.vectors.get(index.ok()?)
    }
}

/// Covers `tokens` with overlapping windows of at most `MAX_TOKENS`.
pub(super) fn split_windows<T>(tokens: &[T]) -> impl Iterator<Item = &[T]> {
    let last_start = tokens.len().saturating_sub(MAX_TOKENS - WINDOW_STRIDE + 1);
    (0..=last_start)
        .step_by(WINDOW_STRIDE)
        .map(|start| &tokens[start..tokens.len().min(start + MAX_TOKENS)])
}

/// Splits `count` chunks of `N` bytes off the front of `bytes`.
const fn take_chunks<const N: usize>(
    bytes: &mut &'static [u8],
    count: usize,
) -> &'static [[u8; N]] {
    let (section, rest) = bytes.split_at(count * N);
    *bytes = rest;
    section.as_chunks().0
}

/// Returns the vocabulary key of `token`. A number's key is its digit count, up to 7.
fn get_key(token: &str) -> String {
    if token.starts_with(|c: char| c.is_ascii_digit()) {
        let integer_part = token.bytes().take_while(|&byte| byte != b'.');
        "0".repeat(integer_part.filter(u8::is_ascii_digit).count().min(7))
    } else if matches!(token, "£" | "€" | "¥" | "₹") {
        "$".to_owned()
    } else {
        token.to_ascii_lowercase()
    }
}

/// The hot loop. It vectorises as an iterator chain would, and is several times faster unoptimised.
fn apply_filter(filter: &[i16; KERNEL_SIZE * CHANNELS], inputs: &[i16]) -> i32 {
    let inputs = &inputs[..KERNEL_SIZE * CHANNELS];
    let (mut index, mut sum) = (0, 0);
    while index < KERNEL_SIZE * CHANNELS {
        sum += filter[index] as i32 * inputs[index] as i32;
        index += 1;
    }
    sum
}

fn apply_weights(weights: &[Word], inputs: &[f32]) -> f32 {
    let pairs = weights.iter().zip(inputs);
    pairs
        .map(|(&weight, input)| f32::from_le_bytes(weight) * input)
        .sum()
}
