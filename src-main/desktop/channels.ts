export const REQUEST_CHANNEL = 'sitewalk:request';
export const EVENT_CHANNEL = 'sitewalk:event';
