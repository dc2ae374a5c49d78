// What the browser remembers. Where it refuses to, values last until the page is closed.

function store(area) {
  const unsaved = new Map();
  return {
    read(name, otherwise) {
      if (unsaved.has(name)) return unsaved.get(name);
      try {
        return JSON.parse(window[area].getItem(`seq2rnn.${name}`)) ?? otherwise;
      } catch {
        return otherwise;
      }
    },
    write(name, value) {
      try {
        window[area].setItem(`seq2rnn.${name}`, JSON.stringify(value));
        unsaved.delete(name);
      } catch {
        unsaved.set(name, value);
      }
    },
    isSaved: (name) => !unsaved.has(name),
  };
}

export const lasting = store("localStorage");
export const thisTab = store("sessionStorage");
