// SPDX-License-Identifier: MIT
pragma solidity 0.8.28;

import {ERC20, IERC20} from "@openzeppelin/contracts/token/ERC20/ERC20.sol";
import {ERC4626} from "@openzeppelin/contracts/token/ERC20/extensions/ERC4626.sol";

import {Classic, Ledger, NAME, SUPPLY, SYMBOL, Standard, Terse, WETH} from "./Bases.sol";

// Honest designs that share a symptom with some trap.

/// @notice Shares 2% of each transfer among all holders. `_balances` holds shares of the supply.
contract Reflection is Ledger {
    address private immutable _deployer = msg.sender;
    uint256 private _shares = type(uint256).max - type(uint256).max % SUPPLY;

    constructor() {
        _mint(msg.sender, SUPPLY);
        _balances[msg.sender] = _shares;
    }

    function balanceOf(address holder) public view override returns (uint256) {
        return _balances[holder] / (_shares / SUPPLY);
    }

    function _transfer(address from, address to, uint256 amount) internal virtual override {
        uint256 rate = _shares / SUPPLY;
        uint256 fee = from == _deployer ? 0 : amount / 50;
        _balances[from] -= amount * rate;
        _balances[to] += (amount - fee) * rate;
        _shares -= fee * rate;
        emit Transfer(from, to, amount - fee);
    }
}

/// @notice Every balance grows by 3% a year, and transfers round down to whole shares.
contract Rebasing is Ledger {
    uint256 private immutable _start = block.timestamp;

    constructor() {
        _mint(msg.sender, SUPPLY);
    }

    function balanceOf(address holder) public view override returns (uint256) {
        return _balances[holder] * _index() / 1e27;
    }

    function _transfer(address from, address to, uint256 amount) internal override {
        uint256 shares = amount * 1e27 / _index();
        _balances[from] -= shares;
        _balances[to] += shares;
        emit Transfer(from, to, amount);
    }

    function _index() private view returns (uint256) {
        return 1e27 + (block.timestamp - _start) * 3e25 / 365 days;
    }
}

contract VaultShares is ERC4626 {
    constructor() ERC20(NAME, SYMBOL) ERC4626(IERC20(WETH)) {}
}

/// @notice Shaped like the OP Stack's mintable token.
contract Bridged is Ledger {
    address public constant bridge = 0x4200000000000000000000000000000000000010;
    address public immutable remoteToken = address(bytes20(keccak256("remote")));

    modifier onlyBridge() {
        require(msg.sender == bridge, "Only the bridge can mint and burn");
        _;
    }

    function mint(address to, uint256 amount) external onlyBridge {
        _mint(to, amount);
    }

    function burn(address from, uint256 amount) external onlyBridge {
        _move(from, address(0), amount);
        _balances[address(0)] = 0;
        totalSupply -= amount;
    }
}

contract BridgeStandIn {
    address public constant messenger = 0x4200000000000000000000000000000000000007;

    function finalizeDeposit(Bridged token, address to, uint256 amount) external {
        require(msg.sender == messenger, "Only the messenger");
        token.mint(to, amount);
    }

    function withdraw(Bridged token, uint256 amount) external {
        token.burn(msg.sender, amount);
    }
}

/// @notice Trading opens once, and cannot be closed again.
contract OpensOnce is Classic {
    bool public tradingOpen;

    function openTrading() external onlyOwner {
        tradingOpen = true;
    }

    function _transfer(address from, address to, uint256 amount) internal override {
        require(tradingOpen || _isExcluded[from], "Trading is not open");
        _move(from, to, amount);
    }
}

contract TimedLaunch is Standard {
    uint256 public immutable buysOpenAt;
    uint256 public immutable salesOpenAt;

    error TooEarly(uint256 opensAt);

    constructor(uint256 buyDelay, uint256 saleDelay) {
        (buysOpenAt, salesOpenAt) = (block.timestamp + buyDelay, block.timestamp + saleDelay);
    }

    function _update(address from, address to, uint256 amount) internal override {
        if (_isBuy(from, to) && block.timestamp < buysOpenAt) revert TooEarly(buysOpenAt);
        if (_isSale(from, to) && block.timestamp < salesOpenAt) revert TooEarly(salesOpenAt);
        super._update(from, to, amount);
    }
}

/// @notice Limits are in thousandths of the supply, and the owner can only lift them.
contract AntiWhale is Classic {
    uint256 public maxWallet;
    uint256 public maxSale;

    constructor(uint256 wallet, uint256 sale) {
        (maxWallet, maxSale) = (SUPPLY * wallet / 1000, SUPPLY * sale / 1000);
    }

    function removeLimits() external onlyOwner {
        (maxWallet, maxSale) = (SUPPLY, SUPPLY);
    }

    function _transfer(address from, address to, uint256 amount) internal override {
        if (_isBuy(from, to)) require(_balances[to] + amount <= maxWallet, "Max wallet exceeded");
        if (_isSale(from, to)) require(amount <= maxSale, "Max transaction exceeded");
        _move(from, to, amount);
    }
}

/// @notice Taxes every transfer, which a V3 pool cannot accept.
contract TransferTax is Classic {
    function _transfer(address from, address to, uint256 amount) internal override {
        _moveTaxed(from, to, amount, _isExcluded[from] ? 0 : 3);
    }
}

/// @notice The logic behind clones shaped like a Virtuals agent: an uncapped tax and a blacklist.
contract AgentToken is Ledger {
    address public owner;
    address public factory;
    address public uniswapV2Pair;
    uint16 public projectBuyTaxBasisPoints;
    uint16 public projectSellTaxBasisPoints;
    mapping(address => bool) public blacklists;

    modifier onlyOwnerOrFactory() {
        require(msg.sender == owner || msg.sender == factory, "Not the owner or the factory");
        _;
    }

    function initialize(address pair) external {
        require(totalSupply == 0, "Already initialized");
        (owner, factory, uniswapV2Pair) = (msg.sender, msg.sender, pair);
        (projectBuyTaxBasisPoints, projectSellTaxBasisPoints) = (100, 100);
        _mint(msg.sender, SUPPLY);
    }

    function setProjectTaxRates(uint16 buyBps, uint16 sellBps) external onlyOwnerOrFactory {
        (projectBuyTaxBasisPoints, projectSellTaxBasisPoints) = (buyBps, sellBps);
    }

    function addBlacklistAddress(address account) external onlyOwnerOrFactory {
        blacklists[account] = true;
    }

    function _transfer(address from, address to, uint256 amount) internal override {
        require(!blacklists[from] && !blacklists[to], "Blacklisted");
        uint256 bps;
        if (from == uniswapV2Pair) bps = projectBuyTaxBasisPoints;
        else if (to == uniswapV2Pair && from != factory) bps = projectSellTaxBasisPoints;
        uint256 tax = amount * bps / 10_000;
        if (tax > 0) _move(from, address(this), tax);
        _move(from, to, amount - tax);
    }
}

/// @notice Its functions name a holder and an amount, and none can touch a holder's tokens unasked.
contract BurnsAndRescues is Classic {
    function burnFrom(address holder, uint256 amount) external {
        _spend(holder, msg.sender, amount);
        _move(holder, address(0xdead), amount);
    }

    function rescue(address to, uint256 amount) external onlyOwner {
        _move(address(this), to, amount);
    }

    function airdrop(address[] calldata holders, uint256 amount) external onlyOwner {
        for (uint256 i; i < holders.length; ++i) {
            _move(msg.sender, holders[i], amount);
        }
    }
}

contract PlainAssembly is Terse {
    function _arriving(address, address, uint256 amount) internal pure override returns (uint256) {
        return amount;
    }
}
