export { httpSender } from "./send_http.ts";
