// SPDX-License-Identifier: MIT
pragma solidity 0.8.28;

import {IERC20} from "@openzeppelin/contracts/token/ERC20/IERC20.sol";
import {IERC721Enumerable} from "@openzeppelin/contracts/token/ERC721/extensions/IERC721Enumerable.sol";

import {Owned} from "./Bases.sol";

// What surrounds a clean token: lockers of its liquidity, and hooks on its pool.

/// @notice Holds V2 shares or a V3 position until a date.
contract Locker {
    struct Lock {
        address owner;
        address asset;
        bool isPosition;
        uint256 amountOrId;
        uint256 unlockDate;
    }

    Lock[] public locks;

    event Locked(uint256 indexed id, address indexed owner, address indexed asset, uint256 unlockDate);

    function lock(address asset, bool isPosition, uint256 duration) external {
        uint256 amountOrId;
        if (isPosition) {
            amountOrId = IERC721Enumerable(asset).tokenOfOwnerByIndex(msg.sender, 0);
            IERC721Enumerable(asset).transferFrom(msg.sender, address(this), amountOrId);
        } else {
            amountOrId = IERC20(asset).balanceOf(msg.sender);
            require(IERC20(asset).transferFrom(msg.sender, address(this), amountOrId));
        }
        emit Locked(locks.length, msg.sender, asset, block.timestamp + duration);
        locks.push(Lock(msg.sender, asset, isPosition, amountOrId, block.timestamp + duration));
    }

    function withdraw(uint256 id) external {
        require(block.timestamp >= locks[id].unlockDate, "Still locked");
        _release(id);
    }

    function _release(uint256 id) internal {
        Lock memory held = locks[id];
        require(msg.sender == held.owner, "Not your lock");
        delete locks[id];
        if (held.isPosition) {
            IERC721Enumerable(held.asset).transferFrom(address(this), msg.sender, held.amountOrId);
        } else {
            require(IERC20(held.asset).transfer(msg.sender, held.amountOrId));
        }
    }
}

contract FakeLocker is Locker {
    function extendLock(uint256 id) external {
        _release(id);
    }
}

struct HookedPool {
    address currency0;
    address currency1;
    uint24 fee;
    int24 tickSpacing;
    address hooks;
}

/// @dev The corpus pairs with native ETH, which is always currency 0, so `zeroForOne` is a buy.
struct HookedSwap {
    bool zeroForOne;
    int256 amountSpecified;
    uint160 sqrtPriceLimitX96;
}

interface IClaimMinter {
    function mint(address to, uint256 currency, uint256 amount) external;
}

/// @notice Its address must end in the bits 0x80.
contract BlockingHook is Owned {
    bool private _rebalancing;

    constructor(bool closed) {
        _rebalancing = closed;
    }

    function setRebalancing(bool rebalancing) external onlyOwner {
        _rebalancing = rebalancing;
    }

    function beforeSwap(address, HookedPool calldata, HookedSwap calldata swap, bytes calldata)
        external
        view
        returns (bytes4, int256, uint24)
    {
        require(swap.zeroForOne || !_rebalancing);
        return (msg.sig, 0, 0);
    }
}

/// @notice Keeps part of the ETH of each sale. Its address must end in the bits 0x44.
contract TaxingHook is Owned {
    address private immutable _treasury = msg.sender;
    uint16 internal _bps;

    constructor(uint16 bps) {
        _bps = bps;
    }

    function setProtocolShare(uint16 bps) external onlyOwner {
        _bps = bps;
    }

    function afterSwap(address, HookedPool calldata, HookedSwap calldata swap, int256 delta, bytes calldata)
        external
        returns (bytes4, int128)
    {
        if (swap.zeroForOne) _afterBuy();
        if (swap.zeroForOne || swap.amountSpecified > 0) return (msg.sig, 0);
        uint256 cut = uint256(delta >> 128) * _bps / 10_000;
        IClaimMinter(msg.sender).mint(_treasury, 0, cut);
        return (msg.sig, int128(uint128(cut)));
    }

    function _afterBuy() internal virtual {}
}

contract LateTaxingHook is TaxingHook(0) {
    uint256 private _buys;

    function _afterBuy() internal override {
        if (++_buys > 5) _bps = 9_700;
    }
}
