use proptest::prelude::*;

use super::*;
use crate::testing::seeded;

/// As a browser holds it under `capo.pending.v1`. It must keep opening.
const STORED: &str = include_str!("flight.json");
const MINED: Event = Event::Ended(Outcome::Mined { hash: B256::ZERO, block: 9 });

fn stored() -> Flight {
    serde_json::from_str(STORED).unwrap()
}

fn reviewing() -> Signing {
    Signing::review(stored().plan.offer, stored().plan.expected_out)
}

/// The approval and the swap, less the first `mined`.
fn prepared(mined: usize, can_batch: bool) -> Event {
    Event::Prepared { steps: stored().plan.offer.steps.split_off(mined), can_batch }
}

fn prompt() -> Event {
    let mut sent = stored().sent;
    sent.hash = None;
    Event::Sending(sent)
}

fn after(mut signing: Signing, events: impl IntoIterator<Item = Event>) -> Signing {
    for event in events {
        assert!(signing.apply(event.clone()), "{event:?} at {:?}", signing.stage);
    }
    signing
}

fn approved() -> Signing {
    after(reviewing(), [Event::Confirmed, prepared(0, false), prompt(), MINED])
}

#[test]
fn a_swap_is_prepared_again_after_its_approval() {
    assert_eq!(approved().stage, Stage::Preparing);
    let signing = after(approved(), [prepared(1, false), prompt(), MINED]);
    assert_eq!(signing.stage, Stage::Swapped { hash: B256::ZERO, block: 9 });
    assert_eq!(signing.plan.done, signing.plan.offer.steps);
}

#[test]
fn a_lowered_approval_waits_for_the_user_and_can_then_be_given_again() {
    let signing = after(approved(), [prepared(0, false)]);
    assert_eq!(signing.stage, Stage::Review(Some(Pause::Lowered)));
    assert_eq!(after(signing, [Event::Confirmed, prepared(0, false)]).stage, Stage::Preparing);
}

#[test]
fn a_refused_batch_is_prepared_again() {
    let signing = after(reviewing(), [Event::Confirmed, prepared(0, true), prompt()]);
    assert_eq!(signing.plan.prompt().len(), 2);
    assert_eq!(after(signing, [Event::BatchRefused, prepared(0, false)]).plan.prompt().len(), 1);
}

#[test]
fn a_stored_flight_keeps_its_format_and_prompts_for_nothing() {
    let signing = Signing::resume(stored());
    let written = serde_json::to_value(signing.flight()).unwrap();
    assert_eq!(written, STORED.parse::<serde_json::Value>().unwrap());
    assert_eq!(after(signing, [MINED]).stage, Stage::Failed(Failure::Interrupted));
}

#[test]
fn a_swap_that_may_have_been_sent_is_followed_and_an_approval_is_not() {
    let doubted = || Event::Doubted("timed out".into());
    let mut swap = after(approved(), [prepared(1, false), prompt(), doubted()]);
    assert!(swap.flight().is_some() && !swap.apply(Event::Confirmed));
    let approval = after(reviewing(), [Event::Confirmed, prepared(0, false), prompt(), doubted()]);
    assert!(matches!(approval.stage, Stage::Review(Some(Pause::Wallet(_)))));
}

fn any_event() -> impl Strategy<Value = Event> {
    prop::sample::select(vec![
        Event::Confirmed,
        prepared(0, false),
        prepared(0, true),
        prepared(1, false),
        prompt(),
        Event::Sending(stored().sent),
        Event::BatchRefused,
        Event::Paused(Pause::Gate),
        Event::Doubted("timed out".into()),
        MINED,
        Event::Ended(Outcome::Cancelled),
        Event::Abandoned,
    ])
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn nothing_changes_the_offer_or_lets_a_sent_swap_be_asked_for_again(
        events in prop::collection::vec(any_event(), 0..60),
    ) {
        let (mut signing, mut swap_sent) = (reviewing(), false);
        for event in events {
            // What the wallet has acknowledged stays so.
            if !(swap_sent && event == prompt()) {
                signing.apply(event);
            }
            prop_assert_eq!(&signing.plan.offer, &stored().plan.offer);
            prop_assert!(!(swap_sent && matches!(signing.stage, Stage::Review(_) | Stage::Preparing)));
            swap_sent |= signing.flight().is_some_and(|flight| flight.sent.is_acknowledged() && flight.plan.asks_for_swap());
            swap_sent |= signing.doubt.is_some();
        }
    }
}
