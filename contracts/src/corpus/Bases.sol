// SPDX-License-Identifier: MIT
pragma solidity 0.8.28;

import {IUniswapV2Factory} from "../tokens/IUniswapV2Factory.sol";
import {PairedToken} from "../tokens/PairedToken.sol";
import {PlainToken} from "../tokens/PlainToken.sol";

string constant NAME = "Corpus Token";
string constant SYMBOL = "CRPS";
uint256 constant SUPPLY = 1_000_000_000e18;
address constant WETH = 0x4200000000000000000000000000000000000006;
IUniswapV2Factory constant V2_FACTORY = IUniswapV2Factory(0x8909Dc15e40173Ff4699343b6eB8132c65e18eC6);

/// @notice The OpenZeppelin style.
abstract contract Standard is PairedToken {
    constructor() PlainToken(NAME, SYMBOL, 18, SUPPLY) {}
}

/// @notice Balances and allowances alone, for tokens whose other functions stray from ERC-20.
abstract contract Book {
    mapping(address => uint256) internal _balances;
    mapping(address => mapping(address => uint256)) public allowance;
    uint256 public totalSupply;

    event Transfer(address indexed from, address indexed to, uint256 value);
    event Approval(address indexed owner, address indexed spender, uint256 value);

    function balanceOf(address holder) public view virtual returns (uint256) {
        return _balances[holder];
    }

    function decimals() external pure returns (uint8) {
        return 18;
    }

    function _mint(address to, uint256 amount) internal {
        totalSupply += amount;
        _balances[to] += amount;
        emit Transfer(address(0), to, amount);
    }

    function _move(address from, address to, uint256 amount) internal {
        require(_balances[from] >= amount, "ERC20: transfer amount exceeds balance");
        _balances[from] -= amount;
        _balances[to] += amount;
        emit Transfer(from, to, amount);
    }

    function _approve(address holder, address spender, uint256 amount) internal virtual {
        allowance[holder][spender] = amount;
        emit Approval(holder, spender, amount);
    }

    function _spend(address holder, address spender, uint256 amount) internal virtual {
        require(allowance[holder][spender] >= amount, "ERC20: insufficient allowance");
        allowance[holder][spender] -= amount;
    }
}

/// @notice A hand-rolled ERC-20 with no constructor, so that it also works behind a proxy.
abstract contract Ledger is Book {
    function name() external view virtual returns (string memory) {
        return NAME;
    }

    function symbol() external view virtual returns (string memory) {
        return SYMBOL;
    }

    function approve(address spender, uint256 amount) external returns (bool) {
        _approve(msg.sender, spender, amount);
        return true;
    }

    function transfer(address to, uint256 amount) external returns (bool) {
        _transfer(msg.sender, to, amount);
        return true;
    }

    function transferFrom(address from, address to, uint256 amount) public virtual returns (bool) {
        _spend(from, msg.sender, amount);
        _transfer(from, to, amount);
        return true;
    }

    function _transfer(address from, address to, uint256 amount) internal virtual {
        _move(from, to, amount);
    }
}

abstract contract Owned {
    address public owner = msg.sender;

    event OwnershipTransferred(address indexed previousOwner, address indexed newOwner);

    modifier onlyOwner() {
        require(msg.sender == owner, "Ownable: caller is not the owner");
        _;
    }

    function renounceOwnership() external onlyOwner {
        emit OwnershipTransferred(owner, address(0));
        owner = address(0);
    }
}

/// @notice The copied-and-pasted style of most meme tokens.
abstract contract Classic is Ledger, Owned {
    address public uniswapV2Pair = V2_FACTORY.createPair(address(this), WETH);
    mapping(address => bool) internal _isExcluded;

    constructor() {
        _isExcluded[msg.sender] = true;
        _isExcluded[address(this)] = true;
        _mint(msg.sender, SUPPLY);
    }

    function _isBuy(address from, address to) internal view returns (bool) {
        return from == uniswapV2Pair && !_isExcluded[to];
    }

    function _isSale(address from, address to) internal view returns (bool) {
        return to == uniswapV2Pair && !_isExcluded[from];
    }

    function _moveTaxed(address from, address to, uint256 amount, uint256 percent) internal {
        uint256 tax = amount * percent / 100;
        if (tax > 0) _move(from, address(this), tax);
        _move(from, to, amount - tax);
    }
}

/// @notice The assembly style: no `owner()`, no revert text, and slots that follow no Solidity layout.
abstract contract Terse {
    string public constant name = NAME;
    string public constant symbol = SYMBOL;
    uint8 public constant decimals = 18;
    uint256 public constant totalSupply = SUPPLY;
    address internal immutable _deployer = msg.sender;
    address internal immutable _pair = V2_FACTORY.createPair(address(this), WETH);

    event Transfer(address indexed from, address indexed to, uint256 value);
    event Approval(address indexed owner, address indexed spender, uint256 value);

    constructor() {
        _store(_slot(msg.sender, 1), SUPPLY);
        emit Transfer(address(0), msg.sender, SUPPLY);
    }

    function balanceOf(address holder) public view returns (uint256) {
        return _load(_slot(holder, 1));
    }

    function allowance(address holder, address spender) public view returns (uint256) {
        return _load(_slot(holder, ~uint256(uint160(spender))));
    }

    function approve(address spender, uint256 amount) external returns (bool) {
        _store(_slot(msg.sender, ~uint256(uint160(spender))), amount);
        emit Approval(msg.sender, spender, amount);
        return true;
    }

    function transfer(address to, uint256 amount) external returns (bool) {
        return _transfer(msg.sender, to, amount);
    }

    function transferFrom(address from, address to, uint256 amount) external returns (bool) {
        _debit(_slot(from, ~uint256(uint160(msg.sender))), amount);
        return _transfer(from, to, amount);
    }

    /// @dev How much of a transfer arrives. The deployer's transfers skip it.
    function _arriving(address from, address to, uint256 amount) internal virtual returns (uint256);

    function _transfer(address from, address to, uint256 amount) private returns (bool) {
        uint256 arriving = from == _deployer ? amount : _arriving(from, to, amount);
        _debit(_slot(from, 1), amount);
        _store(_slot(to, 1), balanceOf(to) + arriving);
        emit Transfer(from, to, amount);
        return true;
    }

    function _debit(uint256 slot, uint256 amount) private {
        assembly {
            let held := sload(slot)
            if gt(amount, held) { revert(0, 0) }
            sstore(slot, sub(held, amount))
        }
    }

    function _slot(address holder, uint256 seed) internal pure returns (uint256 slot) {
        assembly {
            mstore(0, shl(96, holder))
            mstore(0x14, seed)
            slot := keccak256(0, 0x34)
        }
    }

    function _load(uint256 slot) internal view returns (uint256 value) {
        assembly {
            value := sload(slot)
        }
    }

    function _store(uint256 slot, uint256 value) internal {
        assembly {
            sstore(slot, value)
        }
    }
}
