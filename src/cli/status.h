/* The exit statuses. */
#ifndef TENSQ_CLI_STATUS_H
#define TENSQ_CLI_STATUS_H

enum status { STATUS_SUCCESS, STATUS_FALSE, STATUS_ERROR };

#endif
