"""Every guess about an input: functions from a sample or a summary to decisions."""
