// SPDX-License-Identifier: MIT
pragma solidity 0.8.28;

/// @notice Stands in for the B20 policy registry. An id is an inverting bit, seven bits of kind and a serial
/// number. The two built-in policies are empty lists that nobody administers.
contract PolicyRegistry {
    enum Kind {
        Blocklist,
        Allowlist,
        Union,
        Intersect
    }

    struct Policy {
        bool exists;
        address admin;
        uint64[] children;
        mapping(address account => bool) listed;
    }

    uint64 private constant INVERTED = 1 << 63;
    uint64 private constant ALWAYS_BLOCK = (1 << 56) | 1;

    uint56 private serial = 2;
    mapping(uint64 id => Policy) private policies;

    error Unauthorized();
    error IncompatiblePolicyType();
    error InvalidChildPolicy(uint64 id);
    error ChildPoliciesOutsideOfRange(uint256 min, uint256 max);
    error ZeroAddress();

    modifier onlyAdmin(uint64 id) {
        if (msg.sender != policies[id].admin) revert Unauthorized();
        _;
    }

    function createPolicyWithAccounts(address admin, Kind kind, address[] calldata accounts)
        external
        returns (uint64 id)
    {
        if (kind > Kind.Allowlist) revert IncompatiblePolicyType();
        id = _create(admin, kind);
        _list(id, kind, true, accounts);
    }

    function createCompositePolicy(address admin, Kind kind, uint64[] calldata children)
        external
        returns (uint64 id)
    {
        id = _create(admin, kind);
        _combine(id, children);
    }

    function updateBlocklist(uint64 id, bool blocked, address[] calldata accounts) external onlyAdmin(id) {
        _list(id, Kind.Blocklist, blocked, accounts);
    }

    function updateAllowlist(uint64 id, bool allowed, address[] calldata accounts) external onlyAdmin(id) {
        _list(id, Kind.Allowlist, allowed, accounts);
    }

    function updateComposite(uint64 id, uint64[] calldata children) external onlyAdmin(id) {
        _combine(id, children);
    }

    function renounceAdmin(uint64 id) external onlyAdmin(id) {
        policies[id].admin = address(0);
    }

    function policyAdmin(uint64 id) external view returns (address) {
        return policies[id & ~INVERTED].admin;
    }

    function compositePolicyChildIds(uint64 id) external view returns (uint64[] memory) {
        return policies[id & ~INVERTED].children;
    }

    function policyExists(uint64 id) public view returns (bool) {
        id &= ~INVERTED;
        return id == 0 || id == ALWAYS_BLOCK || policies[id].exists;
    }

    function isAuthorized(uint64 id, address account) public view returns (bool) {
        if (id >= INVERTED) return policyExists(id) && !isAuthorized(id & ~INVERTED, account);
        Kind kind = _kindOf(id);
        if (kind <= Kind.Allowlist) return policies[id].listed[account] == (kind == Kind.Allowlist);

        // One child that admits settles a union, and one that rejects an intersection.
        bool decisive = kind == Kind.Union;
        uint64[] memory children = policies[id].children;
        for (uint256 i = 0; i < children.length; i++) {
            if (isAuthorized(children[i], account) == decisive) return decisive;
        }
        return !decisive;
    }

    function _create(address admin, Kind kind) private returns (uint64 id) {
        if (admin == address(0)) revert ZeroAddress();
        id = (uint64(kind) << 56) | serial++;
        policies[id].exists = true;
        policies[id].admin = admin;
    }

    function _list(uint64 id, Kind kind, bool listed, address[] calldata accounts) private {
        if (_kindOf(id) != kind) revert IncompatiblePolicyType();
        for (uint256 i = 0; i < accounts.length; i++) {
            policies[id].listed[accounts[i]] = listed;
        }
    }

    function _combine(uint64 id, uint64[] calldata children) private {
        if (_kindOf(id) <= Kind.Allowlist) revert IncompatiblePolicyType();
        if (children.length < 2 || children.length > 4) revert ChildPoliciesOutsideOfRange(2, 4);
        for (uint256 i = 0; i < children.length; i++) {
            uint64 child = children[i] & ~INVERTED;
            if (!policies[child].exists || _kindOf(child) > Kind.Allowlist) revert InvalidChildPolicy(child);
        }
        policies[id].children = children;
    }

    function _kindOf(uint64 id) private pure returns (Kind) {
        return Kind(id >> 56);
    }
}
