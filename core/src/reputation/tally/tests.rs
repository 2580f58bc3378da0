use proptest::prelude::*;

use super::*;
use crate::testing::seeded;

const HONEST: u32 = 1;

fn wallet(number: u32) -> Address {
    Address::left_padding_from(&number.to_be_bytes())
}

fn ended(buyer: u32, provider: u32, ending: Ending) -> Trade {
    Trade {
        buyer: wallet(buyer),
        provider: wallet(provider),
        service: "s".into(),
        price: 100_000,
        transaction: B256::ZERO,
        paid_at: Some(100),
        delivered_at: (ending == Ending::Cleared).then_some(130),
        ending: Some(ending),
    }
}

fn cleared(buyer: u32, provider: u32) -> Trade {
    ended(buyer, provider, Ending::Cleared)
}

/// 99 in 100, from 20 buyers.
fn honest() -> Vec<Trade> {
    (0..99)
        .map(|order| cleared(100 + order % 20, HONEST))
        .chain([ended(119, HONEST, Ending::Expired)])
        .collect()
}

fn figures(trades: &[Trade], provider: u32) -> Figures {
    Market::new(trades.iter(), &HashMap::new()).dossier(wallet(provider)).figures
}

#[test]
fn a_record_has_its_rates_volume_buyers_and_median() {
    let mut trades = honest();
    trades.iter_mut().take(50).for_each(|trade| trade.delivered_at = Some(110));
    let expected = Figures {
        rating: Some(90),
        cleared: 99,
        refunded: 1,
        clear_rate_bps: Some(9_900),
        refund_rate_bps: Some(100),
        volume: U256::from(9_900_000),
        buyers: 20,
        median_delivery_seconds: Some(10),
        ..Figures::default()
    };
    assert_eq!(figures(&trades, HONEST), expected);
}

#[test]
fn orders_that_were_never_paid_or_are_still_open_count_against_nobody() {
    let unpaid = |ending| Trade { paid_at: None, ending, ..cleared(7, HONEST) };
    let open = Trade { ending: None, ..cleared(100, HONEST) };
    let added = [unpaid(None), unpaid(Some(Ending::Rejected)), unpaid(Some(Ending::Expired)), open];
    assert_eq!(
        figures(&[honest(), added.to_vec()].concat(), HONEST),
        Figures { unpaid: 3, open: 1, ..figures(&honest(), HONEST) }
    );
    assert_eq!(figures(&added, HONEST).rating, None);
}

#[test]
fn orders_with_oneself_earn_nothing() {
    assert_eq!(figures(&vec![cleared(2, 2); 5_000], 2), Figures { own_orders: 5_000, ..Figures::default() });
}

#[test]
fn no_shape_of_ring_earns_a_rating() {
    let (pair, long) = (
        vec![(2, 3), (3, 2)],
        Vec::from_iter((2..5_000).map(|n| (n + 200, n + 201)).chain([(5_200, 2), (2, 202)])),
    );
    let clique = Vec::from_iter((2..40).flat_map(|a| (2..40).map(move |b| (a, b))));
    let hub = Vec::from_iter((300..400).flat_map(|spoke| [(spoke, 2), (2, spoke)]));
    // Nearly all of its orders go one way.
    let lopsided =
        Vec::from_iter((300..340).flat_map(|spoke| [(spoke, 2); 30].into_iter().chain([(2, spoke)])));
    for ring in [pair, long, clique, hub, lopsided] {
        // Its members also buy from the honest, to look like anyone else.
        let orders = ring.iter().flat_map(|&(a, b)| [cleared(a, b), cleared(a, b), cleared(a, HONEST)]);
        let trades = Vec::from_iter(orders.chain(honest()));
        let (member, outsider) = (figures(&trades, 2), figures(&trades, HONEST));
        assert_eq!((member.rating, member.circular_orders), (Some(0), member.cleared));
        assert!(outsider.rating >= Some(90) && outsider.circular_orders == 0);
    }
}

#[test]
fn a_stranger_cannot_ruin_a_provider_by_closing_a_ring_through_its_buyers() {
    let own_customers =
        (100..120).flat_map(|buyer| [cleared(buyer + 100, buyer), cleared(buyer + 200, buyer)]);
    let ring = (100..120).map(|buyer| cleared(9, buyer)).chain([cleared(HONEST, 9)]);
    let trades = Vec::from_iter(honest().into_iter().chain(own_customers).chain(ring));
    assert_eq!(figures(&trades, HONEST), figures(&honest(), HONEST));
}

#[test]
fn hiring_ones_victims_hides_no_failure() {
    let trades = [honest(), vec![ended(5, HONEST, Ending::Rejected); 25]].concat();
    let covered = [trades.clone(), vec![cleared(HONEST, 5), cleared(5, HONEST)]].concat();
    assert_eq!([figures(&trades, HONEST).rating, figures(&covered, HONEST).rating], [Some(77); 2]);
}

#[test]
fn each_service_has_a_record_of_its_own() {
    let bad = Trade { service: "bad".into(), ..ended(9, HONEST, Ending::Rejected) };
    let trades = [honest(), vec![bad; 3]].concat();
    let services = Market::new(trades.iter(), &HashMap::new()).dossier(wallet(HONEST)).services;
    assert_eq!(
        Vec::from_iter(services.iter().map(|it| (&*it.id, it.figures.rating))),
        [("s", Some(90)), ("bad", Some(0))]
    );
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn every_order_is_counted_once_and_all_that_is_spent_is_earned(orders in prop::collection::vec((0..6_u32, 0..6_u32, 0..5_usize, any::<bool>()), 0..80)) {
        let endings = [None, Some(Ending::Cleared), Some(Ending::Rejected), Some(Ending::Expired), Some(Ending::Refunded)];
        let trade = |&(a, b, end, is_paid): &(u32, u32, usize, bool)| Trade { ending: endings[end], paid_at: is_paid.then_some(1), ..cleared(a, b) };
        let (trades, names) = (Vec::from_iter(orders.iter().map(trade)), HashMap::new());
        let market = Market::new(trades.iter(), &names);
        let all = Vec::from_iter(market.wallets().map(|wallet| market.dossier(wallet)));
        let counted = all.iter().map(|Dossier { figures: it, .. }| it.cleared + it.refunded + it.open + it.unpaid + it.own_orders);
        prop_assert_eq!(counted.sum::<u64>(), trades.len() as u64);
        prop_assert_eq!(all.iter().map(|it| it.spent).sum::<U256>(), all.iter().map(|it| it.figures.volume).sum::<U256>());
    }
}
