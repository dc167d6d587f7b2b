// Which Android this is, since each version needs its own cancel.
#ifndef TWINTOUCH_SDK_H
#define TWINTOUCH_SDK_H

// Returns the API level, or 0 on plain Linux.
int sdk_ask(void);

#endif
