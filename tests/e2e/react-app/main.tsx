import { useEffect, useState } from 'react';
import { createRoot } from 'react-dom/client';

// A client-rendered site for the tests: every title, heading and link exists only after a request for data.

function App() {
  const [teas, setTeas] = useState<string[]>();
  useEffect(() => {
    void fetch('/teas.json')
      .then((response) => response.json())
      .then(setTeas);
  }, []);
  if (!teas) return null;

  const tea = teas.find((name) => location.pathname === `/tea/${name}`);
  const heading = tea ? `All about ${tea}` : 'The tea house';
  document.title = heading;
  return (
    <main>
      {tea === 'mate' && <meta name="robots" content="noindex" />}
      <h1>{heading}</h1>
      {(tea ? [] : teas).map((name) => (
        <a key={name} href={`/tea/${name}`}>
          {name}
        </a>
      ))}
    </main>
  );
}

createRoot(document.getElementById('root') as HTMLElement).render(<App />);
