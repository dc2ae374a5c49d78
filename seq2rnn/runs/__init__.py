"""Plans, resumes and concludes a run, and loads, exports and audits its model."""
