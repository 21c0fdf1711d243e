"""Headers that applicant-tracking systems give to the person, the job and a rejection's reason.

The first two are lists of tiers, and the first tier that an export has is used.
"""

from typing import Final

PERSON_HEADERS: Final = (
    (
        *("Candidate ID", "Candidate Number", "Candidate No", "Candidate Ref", "Candidate Key"),
        *("Applicant ID", "Applicant Number", "Applicant No", "Person ID", "Person Number"),
        *("Contact ID", "Profile ID", "Job Seeker ID", "Person : System ID"),
    ),
    ("Candidate Email", "Applicant Email", "Email", "Email Address", "Primary Email"),
)
JOB_HEADERS: Final = (
    (
        *("Requisition ID", "Requisition Number", "Requisition No", "Req ID", "Req Number"),
        *("Job Requisition ID", "Job Req ID", "Job ID", "Job Number", "Job Opening ID"),
        *("Posting ID", "Job Posting ID", "Vacancy ID", "Job : Job ID", "Job : System ID"),
    ),
    ("Requisition", "Job Requisition", "Req", "Job Posting", "Vacancy"),
    ("Job", "Job Name", "Job Title", "Posting Title", "Job Posting Title", "Position Applied For"),
)
REASON_HEADERS: Final = (
    *("Disposition Reason", "Rejection Reason", "Reject Reason", "Archive Reason"),
    *("Non-Selection Reason", "Reason for Rejection", "rejection_reason.name"),
    *("Disqualification Reason", "Decline Reason", "Status Reason", "Reason Not Selected"),
    *("Reason for Non-Selection", "Rejection Motive", "Rejection / Decline Motive"),
    *("Refuse Reason", "Rejection Reason ID", "Archive Reason Type", "archiveReason.text"),
)
