//! What a usage object means to the cost function of `@opengeni/config`.

use super::field::Field;
use super::written::{
    Count, DETAILS, Details, INPUT, OUTPUT, REQUESTS, TOTAL, Written, rounded_down,
};
use super::{MalformedUsage, Tokens, Usage};

pub(super) fn usage(written: &Field<Written>) -> Result<Usage, MalformedUsage> {
    let written = written.value().ok_or(MalformedUsage::NO_COUNTS)?;
    let whole = request(written)?;
    // The package knows only the SDK's spelling of the list.
    let requests = match &written.requests[0] {
        Field::Value(entries) if !entries.is_empty() => {
            let entry = |entry: &Field<Written>| request(entry.value().ok_or(NOT_REQUESTS)?);
            entries.iter().map(entry).collect::<Result<Vec<_>, _>>()?
        }
        Field::WrongType => return Err(NOT_REQUESTS),
        _ => return Ok(Usage::of([whole.tokens].into_iter(), whole.total)),
    };
    let total = requests.iter().map(|request| request.total).fold(0, u64::saturating_add);
    Ok(Usage::of(requests.iter().map(|request| request.tokens), total))
}

const NOT_REQUESTS: MalformedUsage = MalformedUsage::new(REQUESTS[0], "is not a list of objects");

struct Request {
    tokens: Tokens,
    total: u64,
}

fn request(written: &Written) -> Result<Request, MalformedUsage> {
    check(written)?;
    // Gateways send several spellings at once, and fill the unused ones with 0.
    let largest = |counts: &[Count]| counts.iter().filter_map(rounded_down).max();
    let is_empty = |counts: [Option<u64>; 2]| counts.iter().flatten().all(|&count| count == 0);
    let [own_details, other_details @ ..] = &written.details;
    let own = [largest(&written.input[..1]), largest(&written.output[..1])];
    let others = [largest(&written.input[1..]), largest(&written.output[1..])];

    // Whatever the package would charge for must cost the same here. It adds up every spelling of
    // the cached count, whereas a provider that gives two spellings means one count.
    let ([input, output], cached) = if is_empty(own) && !is_empty(others) {
        (others, other_details.iter().filter_map(Field::value).map(|it| it.largest).max())
    } else {
        (own, own_details.value().map(|it| it.sum))
    };
    let tokens = Tokens {
        input: input.unwrap_or(0),
        cached: cached.unwrap_or(0),
        output: output.unwrap_or(0),
    };
    let sum = tokens.input.saturating_add(tokens.output);
    let reported = largest(&written.total).filter(|_| input.is_none() || output.is_none());
    Ok(Request { tokens, total: sum.max(reported.unwrap_or(0)) })
}

/// Refuses what would otherwise pass for zero tokens.
fn check(written: &Written) -> Result<(), MalformedUsage> {
    let Written { input, output, total, details, requests, .. } = written;
    let counts = INPUT.iter().zip(input).chain(OUTPUT.iter().zip(output));
    if let Some((key, _)) =
        counts.clone().chain(TOTAL.iter().zip(total)).find(|(_, count)| **count == Count::WrongType)
    {
        return Err(MalformedUsage::new(key, "is not a number"));
    }
    let is_faulty = |field: &Field<Details>| {
        field.is_filled() && !field.value().is_some_and(|it| it.is_well_typed)
    };
    if let Some((key, _)) = DETAILS.iter().zip(details).find(|(_, field)| is_faulty(field)) {
        return Err(MalformedUsage::new(
            key,
            "is not a record of numbers, or a list of such records",
        ));
    }
    let has_counts = counts.map(|(_, count)| count).any(Field::is_present)
        || details.iter().any(Field::is_filled)
        || requests[0].is_present();
    let has_other_keys = written.has_other_keys || requests[1].is_filled();
    if has_other_keys && !has_counts { Err(MalformedUsage::NO_COUNTS) } else { Ok(()) }
}
