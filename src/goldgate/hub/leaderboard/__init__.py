"""What a hub keeps of leaderboards. The scoring and ranking are in `goldgate.leaderboard`."""
