"""Find what identifies an applicant in text, for the review sheets and the vendor’s files."""
