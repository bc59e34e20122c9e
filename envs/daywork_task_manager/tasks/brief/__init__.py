"""Briefs: a planning problem put into words, as an inbox of mails and notes."""
