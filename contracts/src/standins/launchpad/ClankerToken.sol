// SPDX-License-Identifier: MIT
pragma solidity 0.8.28;

import {ERC20} from "@openzeppelin/contracts/token/ERC20/ERC20.sol";
import {ERC20Bridgeable} from "@openzeppelin/contracts/token/ERC20/extensions/draft-ERC20Bridgeable.sol";

/// @notice Stands in for a Clanker v4 token. Its admin edits only what describes it, and only the Superchain
/// bridge can mint or burn.
contract ClankerToken is ERC20Bridgeable {
    address private constant SUPERCHAIN_TOKEN_BRIDGE = 0x4200000000000000000000000000000000000028;

    address public admin;
    string public imageUrl;
    string public metadata;

    error NotAdmin();
    error Unauthorized();

    modifier onlyAdmin() {
        if (msg.sender != admin) revert NotAdmin();
        _;
    }

    constructor(string memory name_, string memory symbol_, uint256 supply, address admin_)
        ERC20(name_, symbol_)
    {
        admin = admin_;
        _mint(msg.sender, supply);
    }

    function updateAdmin(address admin_) external onlyAdmin {
        admin = admin_;
    }

    function updateImage(string calldata imageUrl_) external onlyAdmin {
        imageUrl = imageUrl_;
    }

    function updateMetadata(string calldata metadata_) external onlyAdmin {
        metadata = metadata_;
    }

    function _checkTokenBridge(address caller) internal pure override {
        if (caller != SUPERCHAIN_TOKEN_BRIDGE) revert Unauthorized();
    }
}
