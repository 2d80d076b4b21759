"""Writers: records, video and pages."""
