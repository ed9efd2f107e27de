#pragma once

// The program's exit statuses.
typedef enum { STATUS_DONE, STATUS_FAILED, STATUS_USAGE, STATUS_LIMIT } exit_status;
