//! What a usage object means to OpenGeni's worker, which checks the counts before it has them priced.
//!
//! Where the worker would leave out an input or output count, or has too little to price, it charges
//! less or nothing in silence. Here that is an error.

use super::field::Field;
use super::written::{
    Count, Details, INPUT, OUTPUT, REQUESTS, TOTAL, Written, first_present, trusted, trusted_sum,
};
use super::{MalformedUsage, Tokens, Usage};

/// The worker reads a request in the first two spellings only.
const REQUEST_SPELLINGS: usize = 2;

pub(super) const NOT_A_COUNT: &str = "is not a whole number from 0 to 1,000,000,000";

/// The usage of one reply.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Metered {
    /// As if it were one request.
    pub(super) summed: Usage,
    /// Request by request, if the reply lists them and each has its counts.
    pub(super) by_request: Option<Box<Usage>>,
}

/// `None` if the reply reports no usage.
pub(super) fn meter(written: Option<&Written>) -> Result<Option<Metered>, MalformedUsage> {
    let Some(written) = written.filter(|written| written.has_keys) else { return Ok(None) };
    let listed = written.requests.iter().find(|field| field.is_filled()).and_then(Field::value);
    let requests = Requests(listed.map_or(&[], Vec::as_slice));

    let (input_sum, output_sum) = (requests.sum(|it| &it.input), requests.sum(|it| &it.output));
    let input = count(&INPUT, &written.input, written.miscased_input, input_sum)?;
    let output = count(&OUTPUT, &written.output, written.miscased_output, output_sum)?;
    let total = total(written, requests, input, output)?;

    let cached = requests.cached().unwrap_or_else(|| cached_in(&written.details));
    let tokens = Tokens { input: input.unwrap_or(0), cached, output: output.unwrap_or(0) };
    let is_itemised = matches!((input_sum, output_sum), (Sum::Complete(_), Sum::Complete(_)));
    Ok(Some(Metered {
        summed: Usage::of([tokens].into_iter(), total),
        by_request: is_itemised.then(|| Box::new(Usage::of(requests.tokens(), total))),
    }))
}

/// The input or output of the whole reply. The sum of its requests wins over its own count.
fn count(
    keys: &[&'static str],
    spellings: &[Count],
    miscased: Option<&'static str>,
    of_requests: Sum,
) -> Result<Option<u64>, MalformedUsage> {
    let kept = match of_requests {
        Sum::Complete(sum) => Some(sum),
        Sum::Invalid => {
            return Err(MalformedUsage::new(
                REQUESTS[0],
                "has a count, or a sum of counts, that is not a whole number from 0 to 1,000,000,000",
            ));
        }
        Sum::Unknown => first_present(spellings).and_then(trusted),
    };
    let filled = keys.iter().zip(spellings).find(|(_, count)| count.is_filled());
    match (kept, filled, miscased) {
        (None, Some((key, count)), _) if trusted(count).is_some() => {
            Err(MalformedUsage::new(key, "is hidden by another spelling that is null"))
        }
        (None, Some((key, _)), _) => Err(MalformedUsage::new(key, NOT_A_COUNT)),
        (None, None, Some(meant)) => {
            Err(MalformedUsage::new(meant, "is written in the wrong letter case"))
        }
        _ => Ok(kept),
    }
}

/// What counts towards a cap. A reported total stands in only where input or output is not given.
fn total(
    written: &Written,
    requests: Requests<'_>,
    input: Option<u64>,
    output: Option<u64>,
) -> Result<u64, MalformedUsage> {
    let (known, lacking) = match (input, output) {
        (None, None) => return Err(MalformedUsage::NO_COUNTS),
        (Some(_), Some(_)) => {
            return trusted_sum([input, output])
                .ok_or(MalformedUsage::new(TOTAL[1], "would be above 1,000,000,000"));
        }
        (Some(input), None) => (input, OUTPUT[1]),
        (None, Some(output)) => (output, INPUT[1]),
    };
    let reported = match requests.sum(|it| &it.total) {
        _ if !requests.add_up() => None,
        Sum::Complete(sum) => Some(sum),
        Sum::Invalid => None,
        Sum::Unknown => first_present(&written.total).and_then(trusted),
    };
    reported.filter(|&total| total >= known).ok_or(MalformedUsage::new(
        lacking,
        "is missing, and there is no valid `total_tokens` to count in its place",
    ))
}

/// The cached tokens under the first spelling that is not `null`. If in doubt, none were cached.
fn cached_in(spellings: &[Field<Details>]) -> u64 {
    let details = spellings.iter().find(|field| field.is_filled());
    details.and_then(|field| field.value()?.trusted).unwrap_or(0)
}

/// One count, over all requests.
#[derive(Clone, Copy)]
enum Sum {
    /// There are no requests, or one does not give it.
    Unknown,
    Invalid,
    Complete(u64),
}

/// The requests that a reply lists.
#[derive(Clone, Copy)]
struct Requests<'a>(&'a [Field<Written>]);

fn of_request<T>(spellings: &[Field<T>]) -> Option<&Field<T>> {
    first_present(&spellings[..REQUEST_SPELLINGS])
}

fn trusted_of_request(spellings: &[Count]) -> Option<u64> {
    of_request(spellings).and_then(trusted)
}

impl<'a> Requests<'a> {
    fn objects(self) -> impl Iterator<Item = &'a Written> {
        self.0.iter().filter_map(Field::value)
    }

    fn sum(self, spellings: fn(&Written) -> &[Count]) -> Sum {
        let given = || {
            self.objects().filter_map(|it| of_request(spellings(it))).filter(|it| it.is_filled())
        };
        if given().any(|count| trusted(count).is_none()) {
            Sum::Invalid
        } else if self.0.is_empty() || given().count() < self.0.len() {
            Sum::Unknown
        } else {
            trusted_sum(given().map(trusted)).map_or(Sum::Invalid, Sum::Complete)
        }
    }

    /// Whether each request that gives all three has the sum of its input and output as its total.
    fn add_up(self) -> bool {
        self.objects().all(|it| {
            match [&it.input[..], &it.output, &it.total].map(trusted_of_request) {
                [Some(input), Some(output), Some(total)] => input + output == total,
                _ => true,
            }
        })
    }

    /// The cached tokens, if any request has details. They are 0 unless every request has a count.
    fn cached(self) -> Option<u64> {
        let details = || self.0.iter().map(|request| of_request(&request.value()?.details));
        let counts = details().map(|field| field?.value()?.trusted);
        details().any(|field| field.is_some()).then(|| trusted_sum(counts).unwrap_or(0))
    }

    fn tokens(self) -> impl Iterator<Item = Tokens> + 'a {
        self.objects().map(|request| Tokens {
            input: trusted_of_request(&request.input).unwrap_or(0),
            cached: cached_in(&request.details[..REQUEST_SPELLINGS]),
            output: trusted_of_request(&request.output).unwrap_or(0),
        })
    }
}
