"""Python functions as targets.

A function named as `module:function` runs in a worker process, so that a hang, a crash or a stray
print stays there: `target` supervises, `connection` talks to one worker, and `worker` is the other end.
A function object from the library runs where it is, through `in_process`.
"""
