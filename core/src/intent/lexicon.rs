//! Every word that the parser knows. The longest phrase wins.
//!
//! Phrases are in lower case, with no apostrophes, and `|` parts them. A word may be a [`Sense::Filler`] only if no
//! trade means anything else without it.

use super::{
    Strategy,
    sense::{Direction::*, Link::*, Sense, Sense::*, Topic, Verb::*},
};

const HOUR: u64 = 3_600;
const DAY: u64 = 24 * HOUR;
const WEEK: u64 = 7 * DAY;
const MONTH: u64 = 30 * DAY;

pub(super) const NO_SENDING: &str =
    "Capo swaps and analyses. It does not send, bridge, stake or borrow. What do you want to know or swap?";

#[rustfmt::skip]
pub(super) static LEXICON: &[(Sense, &str)] = &[
    (Filler, "please|pls|plz|kindly|thanks|thank you|thx|ty|cheers|hi|hey|hello|yo|gm|ok|okay|alright|so|well|capo|bro|\
        ser|fren|mate|dude|man|lol|lfg|just|quickly|quick|real quick|now|right now|right away|immediately|asap|rn|for me|me|\
        the|go ahead and|go ahead|lets|let us|let me|i want to|i wanna|wanna|want to|i need to|need to|id like to|\
        i would like to|i wish to|i want you to|i need you to|id like you to|im ready to|time to|its time to|help me|\
        on base|at market|at market price|at the market price|at the current price|at the best price|at the best rate|\
        market|about|around|roughly|approximately|exactly|~|more|another|back|token|tokens|coin|coins|\
        from my wallet|set|set up|place|create|order|an order to|good morning|good evening|hi there|hey there|hey capo|sup|um|uh|yes|yeah|actually|basically|simply|real fast|\
        straight away|at once|thanks a lot|many thanks|thanks in advance|if you can|if you would|if you could|ill|i will|\
        im going to|im gonna|gonna|i am going to|i have decided to|ive decided to|id love to|im looking to|looking to|\
        we want to|execute|do a|make a|🙏|🚀|👍"),
    (Polite, "can you|can u|could you|could u|will you|would you please|would you kindly|would you be able to"),
    (Negation, "not|no|never|dont|didnt|doesnt|wont|wouldnt|shouldnt|cant|cannot|couldnt|mustnt|neednt|isnt|aint|havent|\
        shant|nope|nah|nvm|nevermind|neither|nor|none|nothing|without|w / o|stop|cancel|abort|halt|pause|quit|undo|avoid|\
        refrain|refuse|forget|skip|scratch that|hold off|hold on|wait|except|instead of|rather than|jk|kidding|donot|\
        nicht|kein|keine|nie|niet|ne|pas|non|jamais|nunca|nao|não|не|нет|❌|🚫|⛔|🛑"),

    (Do(Buy), "buy|purchase|get|acquire|grab|cop|snag|scoop|scoop up|pick up|load up on|stock up on|accumulate|\
        ape into|ape in|buy into|get into|invest in|start buying|keep buying|gimme|give me|\
        ill take|i want|i need|id like|i would like|bid|stack up on"),
    (Do(Sell), "sell|sell off|dump|offload|unload|liquidate|ditch|exit|close|cash out|cash out of|cash in|get rid of|\
        get out of|jeet|trim|dca out of|dca out"),
    (Do(Swap), "swap|convert|trade|exchange|change|turn|switch|rotate|flip|move|trade in|would you mind swapping"),
    (Do(Spend), "spend|put|throw|pay"),
    (Do(Enter), "ape|yolo|invest"),
    (Do(Wrap), "wrap"),
    (Do(Unwrap), "unwrap"),
    (Did(Buy), "bought|purchased|got in|aped|aped into|acquired|grabbed|picked up|entered"),
    (Did(Sell), "sold|dumped|exited|cashed out|offloaded"),
    (Did(Swap), "swapped|traded|converted|exchanged|spent"),
    (Doing(Buy), "buying|buys|purchasing|aping|aping into"),
    (Doing(Sell), "selling|sells|dumping|cashing out"),
    (Doing(Swap), "swapping|swaps|trading|converting|exchanging|spending"),

    (Joins(To), "to|into|in to|over to|to get|to receive|in exchange for"),
    (Joins(For), "for|against|for the next|over the next"),
    (Joins(With), "with|w /|using|use|paying|paying with|pay with|paid in|paying in"),
    (Joins(From), "from|out of"),
    (Joins(In), "in"),
    (Joins(On), "on"),
    (Arrow, "->"),
    (Slash, "/"),
    (Of, "of|worth of"),
    (My, "my|our|of my|of our"),
    (A, "a|an"),
    (And, "and|then|and then|also|plus|after that|&"),
    (Holding, "balance|balances|bag|bags|position|positions|stack|stash|holdings|holding|hold|holds|own|owns|\
        i have|i own|i hold|ive got|that i have|that i own|in my wallet"),

    (Currency, "$|usd|dollar|dollars|bucks|buck|us dollars"),
    (Percent, "%|percent|per cent|pct"),
    (Share(10_000), "all|everything|max|entire|whole|full|every last|all in"),
    (Part(2), "half"),
    (Part(3), "third|thirds"),
    (Part(4), "quarter|quarters|fourth"),
    (Part(5), "fifth|fifths"),
    (Part(10), "tenth|tenths"),
    (Vague, "some|a bit|a little|a little bit|a few|a lot|lots|most|part|a couple|a bunch|the rest|a chunk"),
    (Scale(2), "hundred"),
    (Scale(3), "thousand|k|grand"),
    (Scale(6), "million|mil|m"),
    (Scale(9), "billion|bn"),
    (Point, "point"),

    (Alias("ETH"), "ethereum|eths"),
    (Alias("WETH"), "wrapped eth|wrapped ether"),
    (Alias("USDC"), "usd coin|cash|stables"),
    (Alias("USDT"), "tether"),
    (Nickname("cbBTC"), "btc|bitcoin"),

    (If, "if|when|whenever|once|as soon as|in case|only if|should it|should the price"),
    (It, "it|its|this|that"),
    (Moves(Some(Down)), "drop|drops|fall|falls|dip|dips|sinks|crashes|dumps|tanks|declines|slips|loses|down"),
    (Moves(Some(Up)), "rise|rises|climbs|pumps|rallies|jumps|gains|moons|up"),
    (Moves(None), "hit|hits|reach|reaches|touches|goes|gets|trades|breaks|crosses|moves|ever"),
    (Gains(10_000), "doubles"),
    (Gains(20_000), "triples"),
    (Beyond(Down), "below|under|beneath|less than|lower than|<|<=|≤"),
    (Beyond(Up), "above|over|past|exceeds|tops|more than|higher than|greater than|at least|>|>=|≥"),
    (OrBeyond(Down), "or lower|or less|or below|or under"),
    (OrBeyond(Up), "or higher|or more|or above"),
    (At, "at|@|at a price of|at price"),
    (By, "by"),
    (Peak, "from the peak|from its peak|from the top|from the high|from its high|off the top|from peak"),
    (Named(Strategy::Stop), "stop loss|stoploss|a stop|set stop|stop order|put a stop|put a stop loss|a stop loss|stop out of|sl"),
    (Named(Strategy::TakeProfit), "take profit|take profits|takeprofit|tp"),
    (Named(Strategy::TrailingStop), "trailing stop|trailing stop loss|trailing|trail"),
    (Named(Strategy::Dca), "dca|dollar cost average|recurring"),
    (Limit, "limit|limit order|limit order to"),
    (Every, "every|each|per|once every"),
    (Cadence(HOUR), "hourly|once an hour"),
    (Cadence(DAY), "daily|everyday|once a day"),
    (Cadence(WEEK), "weekly|once a week"),
    (Cadence(2 * WEEK), "fortnightly|every other week"),
    (Cadence(MONTH), "monthly|once a month"),
    (Weekday, "monday|tuesday|wednesday|thursday|friday|saturday|sunday"),
    (Span(60), "minute|minutes|min|mins"),
    (Span(HOUR), "hour|hours|h|hr|hrs"),
    (Span(DAY), "day|days|d|today"),
    (Span(WEEK), "week|weeks|w|wk"),
    (Span(MONTH), "month|months|mo"),
    (Span(365 * DAY), "year|years|y"),
    (Times, "times"),
    (Later, "tomorrow|tonight|later|soon|next|until|till|unless|after|before|while|provided|assuming|as long as|\
        eventually|someday|am|pm|noon|midnight|morning|evening|weekend|gradually|slowly|twice"),

    (Asking, "?|？|¿|what|whats|how|hows|why|who|which|where|is|are|does|do|did|was|were|has|will|would|could|can|can i|\
        could i|may i|might|maybe|perhaps|tell|show|explain|wonder|wondering|curious|yesterday|ago|already|earlier"),
    (Glue, "i|im|ive|id|you|we|there|be|been|have|had|or|but|give|see|know|like|want|need|much|many|any|really|very|\
        current|currently|last|lately|recently|doing|going|look|looks|looking|good|bad|best|right|still|again|contract|\
        address|ca|base|go|only|got|make|take|sure|thing|one of|these|here|out|than|time|help|keep|they|someone|anyone|new|as|kind of|\
        happens|receive|end up|compared|vs|versus"),
    (About(Topic::Attest), "attest|sandwiched|sandwich|front run|frontrun|frontran|my fill|my swap|my trade|my last swap|\
        my last trade|tx|txn|transaction|hash"),
    (About(Topic::Yield), "earn|earns|earning|yield|yields|apy|apr|interest|lend|lending|idle|aave|compound|park|savings|\
        supply rate|supply rates|deposit|to work|work for me|return on|returns|usdc rates|interest rate|passive income|farm|\
        sitting"),
    (About(Topic::Volatility), "volatility|volatile|vol|drawdown|range|swing|swings|swung|choppy|history|chart|moved|\
        fluctuate|fluctuated|fluctuation|performance|performed|high and low|highs and lows|stable|bumpy|wild|\
        jumpy|swingy|turbulent|calm|trend|trending|price action|movement|all time high|ath|standard deviation|variance"),
    (About(Topic::Advice), "should|shall|advice|advise|recommend|recommendation|good time|right time|bad time|good buy|\
        a buy|a sell|good idea|good investment|worth buying|worth selling|worth holding|worth it|or sell|or hold|or buy|\
        or keep|buy or|sell or|hodl|think|thinking|thoughts|opinion|considering|would you|too late|wise|smart|bullish|\
        bearish|overvalued|undervalued|regret|mistake|dumb|stupid|reckon|suggest|what now|what to do|good entry|\
        good price|good moment|cut my losses|in profit|underwater|verdict|your take|make sense|makes sense"),
    (About(Topic::Safety), "safe|safely|safety|unsafe|scam|scammy|honeypot|honey pot|rug|rugged|rugpull|legit|risky|risk|\
        risks|sketchy|sus|shady|fake|real|trust|trustworthy|dangerous|vet|audit|sellable|tax|taxes|freeze|blacklist|mint|\
        mintable|red flags|sound|sanity check|ok to|okay to|go or no go|able to|rekt|drain|steal|trap|\
        malicious|fraud|fraudulent|ponzi|dodgy|suspicious|secure|security|dev|devs|owner|who owns|who controls|renounced|\
        locked|frozen|pausable|backdoor|impostor|genuine|worry|worried|rug pull|ruggable|go no go|healthy|sequencer"),
    (About(Topic::Portfolio), "portfolio|wallet|net worth|networth|allocation|pnl|p & l|do i have|do i own|do i hold|\
        am i holding|my tokens|my coins|my assets|what i own|what i have|what tokens|which tokens|what coins|\
        which coins|rich|how am i doing|am i up|am i down|my funds|my money|profit and loss"),
    (About(Topic::Research), "research|liquidity|liquid|depth|deep|deep dive|dd|due diligence|dyor|price impact|impact|\
        oracle|chainlink|analyze|analyse|analysis|look into|dig into|investigate|pools|divergence|rundown|full rundown|full report|overview|\
        breakdown|report|thin|tvl|fundamentals|look at|market depth|order book"),
    (About(Topic::Quote), "quote|rate|exchange rate|how much|how many|what if|if i|if we|suppose|imagine|hypothetically|\
        simulate|preview|estimate|would i get|do i get|will i get|can i get|i would get|id get|fetch|route|="),
    (About(Topic::Price), "price|prices|priced|worth|value|cost|costs|trading at|going for|info|information|details|\
        supply|decimals|look up|lookup|market cap|mcap|marketcap|ticker"),
    (About(Topic::Check), "check|scan|inspect|verify|review|test"),

    (Refused("Slippage is set on the swap form. Leave it out here, and set it there."), "slippage"),
    (Refused(NO_SENDING), "send|transfer|bridge|withdraw|stake|unstake|borrow|airdrop"),
    (Refused("Capo has no leverage and no short positions. What do you want to buy or sell outright?"),
        "short|leverage|leveraged|margin|perp|perps|go long"),
    (Refused("Capo works on Base only. What do you want to know or swap there?"),
        "on ethereum|on mainnet|on arbitrum|on optimism|on polygon|on solana|on bsc|on avalanche"),
];

/// The words for 0 to 19, and for 20 to 90.
pub(super) const ONES: &str = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen \
    fifteen sixteen seventeen eighteen nineteen";
pub(super) const TENS: &str = "twenty thirty forty fifty sixty seventy eighty ninety";
