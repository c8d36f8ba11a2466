"""Reading English by rule: times, requests and decisions."""
