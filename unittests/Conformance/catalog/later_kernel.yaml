# What docs/libraries.md gives for a kernel whose kfree_rcu passes the block.
format: 1
functions:
  - declare: void kvfree_call_rcu(struct rcu_head *head, void *block)
    like: kvfree
    releases: block
    lifetime: unknown
    local: true
