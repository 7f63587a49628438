# Runs a bot, given as the arguments, and sees that nothing it starts outlives it.
#
# This shell adopts the bot's orphans, and is sent TERM when the bot is to stop or when the run
# dies. It is a process apart because a run that is killed outright can tidy nothing itself.

# Each round orphans the next generation, which this shell then adopts.
kill_descendants() {
    rounds=0
    while [ $((rounds += 1)) -le 1000 ]; do
        children=
        read -r children <"/proc/self/task/$$/children"
        [ -n "$children" ] || return
        kill -KILL $children
        (:) # Waiting for a subshell reaps the dead.
    done
}

trap 'kill_descendants; kill -KILL 0' TERM

# A shell that cannot fork exits. USR2 tells that apart from any status that the bot could give.
trap 'kill -USR2 $$' EXIT
exec 3<&0
"$@" <&3 3<&- &
trap - EXIT

# Only standard error stays open, so that its end means that every process has gone.
exec 3>&2 </dev/null >/dev/null 2>&1

wait $!
status=$?
kill_descendants
exit $status
