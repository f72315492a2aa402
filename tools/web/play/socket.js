// Carries the page's messages to the server, and finds it again after a break.

function connect(page) {
  const RETRY_MILLISECONDS = 1000;
  let socket;
  function open() {
    socket = new WebSocket(new URL("messages", location.href).href.replace(/^http/, "ws"));
    socket.onmessage = ({ data }) => {
      const message = JSON.parse(data);
      if (message.ready) page.ready(message.ready);
      else page.receive(message);
    };
    socket.onclose = () => {
      page.lost();
      setTimeout(open, RETRY_MILLISECONDS);
    };
  }
  open();
  return (message) => socket.send(JSON.stringify(message));
}
