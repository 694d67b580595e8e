//! What words and texts mean, as directions.

/// The length of every vector that is not zero, so that its components fit in a byte.
const LENGTH: f32 = 127.0;
/// A component kept in half a byte is a multiple of this. Few of the encoder's are past seven times it.
const STEP: i16 = 3;
/// How many look-alikes make a crowd.
const CROWD: usize = 10;
/// They are sought among this many passages at most, so that indexing stays linear.
const MOST_COMPARED: usize = 2500;

#[derive(Clone)]
pub struct Vector<const N: usize>([i16; N]);

/// A word, or a piece of one, as a model read it.
pub struct Word<const N: usize> {
    pub direction: Vector<N>,
    pub weight: f32,
}

impl<const N: usize> Word<N> {
    /// Both models give a word's weight as the length of its vector.
    pub fn of(vector: &[f32; N]) -> Self {
        Self { direction: Vector::along(vector), weight: length(vector) }
    }
}

fn length(vector: &[f32]) -> f32 {
    vector.iter().map(|x| x * x).sum::<f32>().sqrt()
}

impl<const N: usize> Vector<N> {
    fn along(direction: &[f32; N]) -> Self {
        let scale = LENGTH / length(direction).max(f32::EPSILON);
        Self(direction.map(|x| (x * scale + 0.5_f32.copysign(x)) as i16))
    }

    /// The direction of a whole text.
    pub fn of(words: &[Word<N>]) -> Self {
        let mut sum = [0.0; N];
        for Word { direction, weight } in words {
            sum.iter_mut().zip(direction.0).for_each(|(sum, x)| *sum += weight * f32::from(x));
        }
        Self::along(&sum)
    }

    /// The cosine: 1 for the same meaning, and about 0 for an unrelated one.
    pub fn likeness(&self, other: &Self) -> f32 {
        // The lengths keep the sum within 16 bits, so the processor takes twice as many at once.
        let products = self.0.iter().zip(&other.0).map(|(a, &b)| a.wrapping_mul(b));
        f32::from(products.fold(0, i16::wrapping_add)) / (LENGTH * LENGTH)
    }

    pub fn is_zero(&self) -> bool {
        self.0 == [0; N]
    }

    pub fn to_bytes(&self) -> [u8; N] {
        self.0.map(|x| x as u8)
    }

    pub fn from_bytes(bytes: &[u8; N]) -> Self {
        Self(bytes.map(|byte| byte.cast_signed().into()))
    }

    /// Half the size, for where there is a vector to every word.
    pub fn to_half_bytes(&self) -> impl Iterator<Item = u8> {
        let half = |x: i16| ((x + 8 * STEP + STEP / 2) / STEP).clamp(0, 15) as u8;
        (0..N / 2).map(move |at| half(self.0[at]) << 4 | half(self.0[N / 2 + at]))
    }

    pub fn all_from_half_bytes(bytes: &[u8]) -> Vec<Self> {
        let whole = |half: u8| (i16::from(half) - 8) * STEP;
        let one = |bytes: &[u8]| {
            let mut vector = [0; N];
            for (at, byte) in bytes.iter().enumerate() {
                (vector[at], vector[N / 2 + at]) = (whole(byte >> 4), whole(byte & 15));
            }
            Self(vector)
        };
        bytes.chunks_exact(N / 2).map(one).collect()
    }
}

/// For each passage, given with its note: how like it are the likest passages of other notes.
/// It is high for one job card among hundreds, and low for the one policy on refunds.
pub fn crowding<const N: usize>(passages: &[(&str, &Vector<N>)]) -> Vec<f32> {
    let step = passages.len().div_ceil(MOST_COMPARED);
    let of = |&(note, vector): &(&str, &Vector<N>)| {
        let mut likest = [0.0; CROWD];
        for &(other_note, other) in passages.iter().step_by(step) {
            let likeness = vector.likeness(other);
            if likeness > likest[0] && other_note != note {
                likest[0] = likeness;
                likest.sort_by(f32::total_cmp);
            }
        }
        likest.iter().sum::<f32>() / CROWD as f32
    };
    passages.iter().map(of).collect()
}
